// The characters that part words, and those that take no room in one.
#pragma once

#include <string_view>

#include "core/unicode.hpp"

namespace hinshi {

inline bool is_one_of(char32_t c, std::u32string_view set) { return set.find(c) != set.npos; }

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

}  // namespace hinshi
