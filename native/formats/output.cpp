#include "formats/output.hpp"

#include <algorithm>

#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {
namespace {

// What Python's str.split() splits at, which includes all that str.splitlines() does.
bool is_white_space(char32_t c) {
  return (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= 0x1F) || c == 0x85 ||
         is_between(c, Category::Zs, Category::Zp);
}

constexpr std::array<uint8_t, 256> suspect_bytes() {
  std::array<uint8_t, 256> escapes{};
  for (size_t byte = 0; byte <= ' '; ++byte) escapes[byte] = 0xFF;
  // These start the other white space, and surrogates.
  for (const size_t byte : {0xC2, 0xE1, 0xE2, 0xE3, 0xED}) escapes[byte] = 0xFF;
  escapes['&'] = escapes['<'] = escapes['>'] = static_cast<uint8_t>(Escape::kXml);
  escapes['"'] = escapes['\\'] = static_cast<uint8_t>(Escape::kJson);
  return escapes;
}

}  // namespace

const std::array<uint8_t, 256> Output::kSuspect = suspect_bytes();

bool Output::is_plain(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  // Written without branches, so that the compiler vectorises it. It may doubt a little too much.
  const auto is_odd = [](uint8_t lead, uint8_t second, uint8_t third) -> uint8_t {
    const bool in_latin = (lead == 0xC2) & ((second == 0x85) | (second == 0xA0));
    const bool in_punctuation =
        (lead == 0xE2) &
        (((second == 0x80) & ((third <= 0x8A) | ((third >= 0xA8) & (third <= 0xAF)))) |
         ((second == 0x81) & (third == 0x9F)));
    const bool in_others =
        ((lead == 0xE1) & (second == 0x9A)) | ((lead == 0xE3) & (second == 0x80) & (third == 0x80));
    const bool is_surrogate = (lead == 0xED) & (second >= 0xA0);
    return (lead <= ' ') | in_latin | in_punctuation | in_others | is_surrogate;
  };
  uint8_t odd = 0;
  size_t at = 0;
  for (; at + 2 < text.size(); ++at) odd |= is_odd(bytes[at], bytes[at + 1], bytes[at + 2]);
  for (; at < text.size(); ++at) odd |= is_odd(bytes[at], bytes[text.size() - 1], 0);
  return !odd;
}

void Output::put_spaced(std::string_view text, Escape escape) {
  const size_t before = size_;
  bool spaced = false;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char32_t c = next_character(text, at);
    if (is_white_space(c)) {
      spaced = size_ > before;
      continue;
    }
    if (spaced) put(escape == Escape::kItem ? '_' : ' ');
    spaced = false;
    if (escape == Escape::kXml && (c == '&' || c == '<' || c == '>')) {
      put(c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;");
    } else {
      put(category(c) == Category::Cs ? "\xEF\xBF\xBD" : text.substr(start, at - start));
    }
  }
  if (size_ == before) put('_');
}

void Output::put_json(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char32_t c = next_character(text, at);
    if (c == '"' || c == '\\' || c == '\n') {
      put('\\');
      put(c == '\n' ? 'n' : static_cast<char>(c));
    } else if (c < ' ' || c == 0x85 || c == 0x2028 || c == 0x2029 || category(c) == Category::Cs) {
      put("\\u");
      for (int shift = 12; shift >= 0; shift -= 4) put("0123456789abcdef"[c >> shift & 0xF]);
    } else {
      put(text.substr(start, at - start));
    }
  }
}

void Output::reserve(size_t capacity) {
  if (capacity <= capacity_) return;
  std::unique_ptr<char[]> larger(new char[capacity]);
  std::copy_n(bytes_.get(), size_, larger.get());
  bytes_ = std::move(larger);
  capacity_ = capacity;
}

size_t Output::numbered_size(size_t first) const {
  size_t size = size_, digits = 1, power = 10;
  for (const Numbered& numbered : numbered_) {
    for (; first + numbered.sentence >= power && digits < kMostDigits; power *= 10) ++digits;
    size += digits;
  }
  return size;
}

void Output::copy_numbered(size_t first, char* to) const {
  size_t copied = 0;
  for (const auto [place, sentence] : numbered_) {
    char number[kMostDigits];
    to = std::copy(bytes_.get() + copied, bytes_.get() + place, to);
    to = std::copy(number, std::to_chars(number, number + kMostDigits, first + sentence).ptr, to);
    copied = place;
  }
  std::copy(bytes_.get() + copied, bytes_.get() + size_, to);
}

}  // namespace hinshi
