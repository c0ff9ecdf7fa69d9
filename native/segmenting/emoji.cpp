#include "segmenting/characters.hpp"
#include "segmenting/patterns.hpp"

namespace hinshi {
namespace {

constexpr char32_t kJoiner = 0x200D, kEmojiStyle = 0xFE0F, kKeycap = 0x20E3;

constexpr std::string_view kFaces[] = {"<3",   "</3", "^_^", "^.^", "^-^",        "^^",  "-_-",
                                       "-.-",  ">_<", ">.<", ";_;", "._.",        "*_*", "@_@",
                                       "\\o/", "(:",  "(-:", "(;",  "¯\\_(ツ)_/¯"};

// Whole blocks, so that emoji newer than our Unicode tables count too.
bool is_pictograph(char32_t c) {
  return (c >= 0x1F000 && c <= 0x1FAFF) || (c >= 0x2600 && c <= 0x27BF) ||
         (c >= 0x231A && c <= 0x23FF) || (c >= 0x2B00 && c <= 0x2BFF);
}

bool is_regional(char32_t c) { return c >= 0x1F1E6 && c <= 0x1F1FF; }

}  // namespace

size_t emoji_end(std::string_view text, size_t at) {
  const char32_t first = next_character(text, at), second = peek(text, at);
  if (!is_pictograph(first) && second != kEmojiStyle && second != kKeycap) return 0;
  if (is_regional(first) && is_regional(second)) next_character(text, at);
  for (size_t next = at; next < text.size(); at = next) {
    const char32_t c = next_character(text, next);
    if (c == kJoiner && (is_pictograph(peek(text, next)) || is_symbol(peek(text, next)))) {
      next_character(text, next);
    } else if (!is_extender(c)) {
      break;
    }
  }
  return at;
}

size_t emoticon_end(std::string_view text, size_t at) {
  size_t before = at;
  const bool stands_apart = at == 0 || is_blank(previous_character(text, before));
  const auto unless_in_word = [&](size_t end) {
    return is_alphanumeric(peek(text, end)) ? 0 : end;
  };
  if (stands_apart || text[at] == '<' || text[at] == '^') {
    for (const std::string_view face : kFaces) {
      if (face[0] != text[at] || text.substr(at, face.size()) != face) continue;
      size_t end = at + face.size();
      // "<333" is a big heart, but "<3.5" is a comparison.
      while (face.back() == '3' && peek(text, end) == '3') ++end;
      if (is_one_of(peek(text, end), U".,") && is_digit(peek(text, end + 1))) return 0;
      return unless_in_word(end);
    }
  }
  size_t end = at + (stands_apart && text[at] == '>');
  const char32_t eyes = peek(text, end++);
  if (eyes != ':' && eyes != ';' && !(eyes == '=' && stands_apart)) return 0;
  if (is_one_of(peek(text, end), U"-'^") || text.substr(end, 2) == "o)") ++end;
  const char32_t mouth = peek(text, end);
  if (!is_one_of(mouth, stands_apart ? U")(DPpOoSs/\\|*3][" : U")(DP")) return 0;
  while (peek(text, end) == mouth) ++end;
  return unless_in_word(end);
}

}  // namespace hinshi
