// Recognizes emoji and emoticons; see patterns.hpp.
#include "segmenting/characters.hpp"
#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"

namespace hinshi {
namespace {

constexpr char32_t kJoiner = 0x200D;
constexpr char32_t kEmojiStyle = 0xFE0F;
constexpr char32_t kKeycap = 0x20E3;

constexpr std::string_view kFaces[] = {"<3",   "</3", "^_^", "^.^", "^-^",        "^^",  "-_-",
                                       "-.-",  ">_<", ">.<", ";_;", "._.",        "*_*", "@_@",
                                       "\\o/", "(:",  "(-:", "(;",  "¯\\_(ツ)_/¯"};

// This tests whole Unicode blocks, so that emoji newer than our tables count too.
bool is_pictograph(char32_t c) {
  return (c >= 0x1F000 && c <= 0x1FAFF) || (c >= 0x2600 && c <= 0x27BF) ||
         (c >= 0x231A && c <= 0x23FF) || (c >= 0x2B00 && c <= 0x2BFF);
}

// Two regional indicators make a country's flag.
bool is_regional(char32_t c) { return c >= 0x1F1E6 && c <= 0x1F1FF; }

}  // namespace

size_t emoji_end(std::string_view text, size_t position) {
  const char32_t first = next_character(text, position);
  const char32_t second = peek(text, position);
  if (!is_pictograph(first) && second != kEmojiStyle && second != kKeycap) return 0;
  if (is_regional(first) && is_regional(second)) next_character(text, position);
  for (size_t next = position; next < text.size(); position = next) {
    const char32_t c = next_character(text, next);
    if (c == kJoiner && (is_pictograph(peek(text, next)) || is_symbol(peek(text, next)))) {
      next_character(text, next);
    } else if (!is_extender(c)) {
      break;
    }
  }
  return position;
}

size_t emoticon_end(std::string_view text, size_t position) {
  const bool stands_apart = is_blank(character_before(text, position));
  const auto unless_in_word = [&](size_t end) {
    return is_alphanumeric(peek(text, end)) ? 0 : end;
  };
  if (stands_apart || text[position] == '<' || text[position] == '^') {
    for (const std::string_view face : kFaces) {
      if (face[0] != text[position] || text.substr(position, face.size()) != face) continue;
      size_t end = position + face.size();
      // "<333" is a big heart, but "<3.5" is a comparison.
      while (face.back() == '3' && peek(text, end) == '3') ++end;
      if (is_one_of(peek(text, end), U".,") && is_digit(peek(text, end + 1))) return 0;
      return unless_in_word(end);
    }
  }
  // Other emoticons are made of optional brows, eyes, an optional nose and a mouth: ">:-)".
  size_t end = position;
  if (stands_apart && text[position] == '>') ++end;
  const char32_t eyes = peek(text, end++);
  if (eyes != ':' && eyes != ';' && !(eyes == '=' && stands_apart)) return 0;
  if (is_one_of(peek(text, end), U"-'^") || text.substr(end, 2) == "o)") ++end;
  const char32_t mouth = peek(text, end);
  if (!is_one_of(mouth, stands_apart ? U")(DPpOoSs/\\|*3][" : U")(DP")) return 0;
  while (peek(text, end) == mouth) ++end;
  return unless_in_word(end);
}

}  // namespace hinshi
