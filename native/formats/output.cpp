#include "formats/output.hpp"

#include <algorithm>

#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {
namespace {

// The characters that Python's str.split() splits at. They include all those of str.splitlines().
bool is_white_space(char32_t c) {
  return (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= 0x1F) || c == 0x85 ||
         is_between(c, Category::Zs, Category::Zp);
}

constexpr std::array<uint8_t, 256> escapes_of_bytes() {
  std::array<uint8_t, 256> escapes{};
  constexpr uint8_t kAllEscapes = 0xFF;
  for (size_t byte = 0; byte <= ' '; ++byte) escapes[byte] = kAllEscapes;
  // The first bytes of white space beyond ASCII, and of surrogates.
  for (const size_t byte : {0xC2, 0xE1, 0xE2, 0xE3, 0xED}) escapes[byte] = kAllEscapes;
  for (const size_t byte : {'&', '<', '>'}) escapes[byte] = static_cast<uint8_t>(Escape::kXml);
  for (const size_t byte : {'"', '\\'}) escapes[byte] = static_cast<uint8_t>(Escape::kJson);
  return escapes;
}

// Returns the XML entity for a character, or an empty string if it needs none.
std::string_view xml_entity(char32_t c) {
  if (c == '&') return "&amp;";
  if (c == '<') return "&lt;";
  return c == '>' ? "&gt;" : "";
}

}  // namespace

const std::array<uint8_t, 256> Output::kEscapesOfByte = escapes_of_bytes();

bool Output::is_plain(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  // Whether these bytes may start white space or a surrogate. This has no branches, so that the
  // compiler vectorizes it. A false positive only costs time.
  const auto may_need_escape = [](uint8_t lead, uint8_t second, uint8_t third) -> uint8_t {
    // U+0085 and U+00A0.
    const bool in_latin = (lead == 0xC2) & ((second == 0x85) | (second == 0xA0));
    // U+2000 to U+200A, U+2028 to U+202F, and U+205F.
    const bool in_punctuation =
        (lead == 0xE2) &
        (((second == 0x80) & ((third <= 0x8A) | ((third >= 0xA8) & (third <= 0xAF)))) |
         ((second == 0x81) & (third == 0x9F)));
    // U+1680 and U+3000.
    const bool in_others =
        ((lead == 0xE1) & (second == 0x9A)) | ((lead == 0xE3) & (second == 0x80) & (third == 0x80));
    const bool is_surrogate = (lead == 0xED) & (second >= 0xA0);
    return (lead <= ' ') | in_latin | in_punctuation | in_others | is_surrogate;
  };
  uint8_t found = 0;
  size_t position = 0;
  for (; position + 2 < text.size(); ++position) {
    found |= may_need_escape(bytes[position], bytes[position + 1], bytes[position + 2]);
  }
  for (; position < text.size(); ++position) {
    found |= may_need_escape(bytes[position], bytes[text.size() - 1], 0);
  }
  return !found;
}

void Output::put_spaced(std::string_view text, Escape escape) {
  const size_t size_before = size_;
  bool needs_space = false;
  for (size_t position = 0; position < text.size();) {
    const size_t start = position;
    const char32_t c = next_character(text, position);
    if (is_white_space(c)) {
      needs_space = size_ > size_before;
      continue;
    }
    if (needs_space) put(escape == Escape::kItem ? '_' : ' ');
    needs_space = false;
    if (escape == Escape::kXml && !xml_entity(c).empty()) {
      put(xml_entity(c));
    } else if (category(c) == Category::Cs) {
      put("\xEF\xBF\xBD");  // U+FFFD, since UTF-8 cannot hold a surrogate.
    } else {
      put(text.substr(start, position - start));
    }
  }
  if (size_ == size_before) put('_');
}

void Output::put_json(std::string_view text) {
  for (size_t position = 0; position < text.size();) {
    const size_t start = position;
    const char32_t c = next_character(text, position);
    if (c == '"' || c == '\\' || c == '\n') {
      put('\\');
      put(c == '\n' ? 'n' : static_cast<char>(c));
    } else if (c < ' ' || c == 0x85 || c == 0x2028 || c == 0x2029 || category(c) == Category::Cs) {
      // Control characters, the line breaks of Unicode, and surrogates.
      put("\\u");
      for (int shift = 12; shift >= 0; shift -= 4) put("0123456789abcdef"[(c >> shift) & 0xF]);
    } else {
      put(text.substr(start, position - start));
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
  size_t size = size_;
  size_t digits = 1;
  size_t power = 10;
  for (const Placeholder& placeholder : placeholders_) {
    for (; first + placeholder.sentence >= power && digits < kMaxDigits; power *= 10) ++digits;
    size += digits;
  }
  return size;
}

void Output::copy_numbered(size_t first, char* to) const {
  size_t copied = 0;
  for (const auto [position, sentence] : placeholders_) {
    char number[kMaxDigits];
    to = std::copy(bytes_.get() + copied, bytes_.get() + position, to);
    to = std::copy(number, std::to_chars(number, number + kMaxDigits, first + sentence).ptr, to);
    copied = position;
  }
  std::copy(bytes_.get() + copied, bytes_.get() + size_, to);
}

}  // namespace hinshi
