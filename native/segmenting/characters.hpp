// Helpers for reading and classifying single characters, which the segmenter uses in all languages.
#pragma once

#include <string_view>

#include "core/blanks.hpp"
#include "core/hash.hpp"
#include "core/utf8.hpp"

namespace hinshi {

inline constexpr char32_t kSoftHyphen = 0xAD;

// Returns the character at `position`, or a space if that is past the end.
inline char32_t peek(std::string_view text, size_t position) {
  return position < text.size() ? next_character(text, position) : U' ';
}

// Reads the character that ends at `position`, and moves `position` to its start. Malformed bytes
// are read in the same way as `next_character` reads them.
inline char32_t previous_character(std::string_view text, size_t& position) {
  size_t start = position - 1;
  while (start > 0 && position - start < kMaxCharacterBytes && is_continuation(text[start])) {
    --start;
  }
  size_t end = start;
  const char32_t c = next_character(text, end);
  if (end == position) {
    position = start;
    return c;
  }
  const auto byte = static_cast<uint8_t>(text[--position]);
  return byte < 0x80 ? byte : kReplacementCharacter;
}

// Returns the number of line breaks that `c` counts as. CR LF counts once, for its LF.
inline int line_breaks(char32_t c, char32_t next) {
  constexpr char32_t kNextLine = 0x85;
  constexpr char32_t kLineSeparator = 0x2028;
  constexpr char32_t kParagraphSeparator = 0x2029;
  if (c == '\r') return next == '\n' ? 0 : 1;
  if (c == kParagraphSeparator) return 2;  // Like a blank line.
  const bool is_ascii_break = (c >= '\n' && c <= '\f') || (c >= 0x1C && c <= 0x1E);
  return is_ascii_break || c == kNextLine || c == kLineSeparator ? 1 : 0;
}

// Converts an ASCII letter to lower case. It leaves digits as they are, and turns no other byte
// into a letter.
inline char ascii_lower(char byte) { return byte | 0x20; }

// Removes the differences that tokenizing ignores: letter case, the style of quotes, hyphens and
// spaces, and the values of digits.
inline char32_t fold(char32_t c) {
  if (is_digit(c)) return '0';
  if (c < 0x80) return c == '`' ? U'\'' : to_lower(c);
  if (is_one_of(c, U"‘’‚‛ʼ´′＇")) return '\'';
  if (is_one_of(c, U"“”„‟″＂")) return '"';
  if (is_one_of(c, U"‐‑−")) return '-';
  return category(c) == Category::Zs ? U' ' : to_lower(c);
}

// Returns the key of the parts' concatenation. Unlike `Vocabulary::key`, it does not normalize
// them.
template <class... Parts>
Key token_key(const Parts&... parts) {
  Hash hash;
  for (const std::string_view part : {std::string_view(parts)...}) {
    for (size_t position = 0; position < part.size();) {
      const char32_t c = next_character(part, position);
      if (!is_invisible(c)) hash.add(fold(c));
    }
  }
  return hash.finish();
}

}  // namespace hinshi
