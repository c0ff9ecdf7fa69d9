// What single characters mean to the segmenter, in any language.
#pragma once

#include <string_view>

#include "core/hash.hpp"
#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {

inline bool is_one_of(char32_t c, std::u32string_view set) { return set.find(c) != set.npos; }

// The character at `at`, or a space past the end.
inline char32_t peek(std::string_view text, size_t at) {
  return at < text.size() ? next_character(text, at) : U' ';
}

// Reads the character that ends at `at`, as `next_character` would have, and steps before it.
inline char32_t previous_character(std::string_view text, size_t& at) {
  size_t start = at - 1;
  while (start > 0 && at - start < 4 && is_continuation(text[start])) --start;
  size_t end = start;
  const char32_t c = next_character(text, end);
  if (end == at) return at = start, c;
  const auto byte = static_cast<uint8_t>(text[--at]);
  return byte < 0x80 ? byte : 0xFFFD;
}

inline bool is_alphanumeric(char32_t c) { return category(c) <= Category::No; }

// Combining marks, skin tones and the tags that spell a region's flag.
inline bool is_extender(char32_t c) {
  return is_mark(c) || (c >= 0x1F3FB && c <= 0x1F3FF) || (c >= 0xE0020 && c <= 0xE007F);
}

// Soft hyphens, joiners, direction marks and the like, which may stand inside a word.
inline bool is_invisible(char32_t c) {
  const bool is_number_sign = (c >= 0x600 && c <= 0x605) || c == 0x6DD || c == 0x8E2;
  return category(c) == Category::Cf && c != 0x200B && !is_number_sign && !is_extender(c);
}

// No token starts or ends with one of these.
inline bool is_blank(char32_t c) {
  if (c < 0x7F) return c <= ' ';
  return is_between(c, Category::Zs, Category::Cc) || c == 0x200B || is_invisible(c);
}

// How many line ends `c` is worth. A paragraph separator is as good as a blank line.
inline int line_breaks(char32_t c, char32_t next) {
  if (c == '\r') return next != '\n';
  if (c == 0x2029) return 2;
  return (c >= '\n' && c <= '\f') || (c >= 0x1C && c <= 0x1E) || c == 0x85 || c == 0x2028;
}

// One spelling for what differs only in case, typography or the value of a digit.
inline char32_t fold(char32_t c) {
  if (is_digit(c)) return '0';
  if (c < 0x80) return c == '`' ? U'\'' : to_lower(c);
  if (is_one_of(c, U"‘’‚‛ʼ´′＇")) return '\'';
  if (is_one_of(c, U"“”„‟″＂")) return '"';
  if (is_one_of(c, U"‐‑−")) return '-';
  return category(c) == Category::Zs ? U' ' : to_lower(c);
}

inline Key token_key(std::string_view token) {
  Hash hash;
  for (size_t at = 0; at < token.size();) {
    const char32_t c = next_character(token, at);
    if (!is_invisible(c)) hash.add(fold(c));
  }
  return hash.finish();
}

}  // namespace hinshi
