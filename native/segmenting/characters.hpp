// What single characters mean to the segmenter, in any language.
#pragma once

#include <string_view>

#include "core/blanks.hpp"
#include "core/hash.hpp"
#include "core/utf8.hpp"

namespace hinshi {

inline constexpr char32_t kSoftHyphen = 0xAD;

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

// How many line ends `c` is worth. A paragraph separator is as good as a blank line.
inline int line_breaks(char32_t c, char32_t next) {
  if (c == '\r') return next != '\n';
  if (c == 0x2029) return 2;
  return (c >= '\n' && c <= '\f') || (c >= 0x1C && c <= 0x1E) || c == 0x85 || c == 0x2028;
}

// On top of the normal form, tokenising ignores case, the style of a quote and a digit's value.
inline char32_t fold(char32_t c) {
  if (is_digit(c)) return '0';
  if (c < 0x80) return c == '`' ? U'\'' : to_lower(c);
  if (is_one_of(c, U"‘’‚‛ʼ´′＇")) return '\'';
  if (is_one_of(c, U"“”„‟″＂")) return '"';
  if (is_one_of(c, U"‐‑−")) return '-';
  return category(c) == Category::Zs ? U' ' : to_lower(c);
}

// The key of these parts, written one after another. `Vocabulary::key` normalises them first.
template <class... Parts>
Key token_key(const Parts&... parts) {
  Hash hash;
  for (const std::string_view part : {std::string_view(parts)...}) {
    for (size_t at = 0; at < part.size();) {
      const char32_t c = next_character(part, at);
      if (!is_invisible(c)) hash.add(fold(c));
    }
  }
  return hash.finish();
}

}  // namespace hinshi
