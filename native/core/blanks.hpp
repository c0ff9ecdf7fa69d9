// Character classes for white space and for the invisible characters that may occur inside a word.
#pragma once

#include <string_view>

#include "core/unicode.hpp"

namespace hinshi {

inline bool is_one_of(char32_t c, std::u32string_view set) { return set.find(c) != set.npos; }

inline constexpr char32_t kZeroWidthSpace = 0x200B;

// Whether `c` modifies the character before it: a combining mark, an emoji's skin tone, or one of
// the tag characters that spell a region's flag.
inline bool is_extender(char32_t c) {
  const bool is_skin_tone = c >= 0x1F3FB && c <= 0x1F3FF;
  const bool is_flag_tag = c >= 0xE0020 && c <= 0xE007F;
  return is_combining_mark(c) || is_skin_tone || is_flag_tag;
}

// Whether `c` is a soft hyphen, a joiner, a direction mark or the like. These may be inside a word.
inline bool is_invisible(char32_t c) {
  // Arabic number signs are format characters too, but they are printed.
  const bool is_number_sign = (c >= 0x600 && c <= 0x605) || c == 0x6DD || c == 0x8E2;
  return category(c) == Category::Cf && c != kZeroWidthSpace && !is_number_sign && !is_extender(c);
}

// A blank is white space, a control character or an invisible character. No token starts or ends
// with one.
inline bool is_blank(char32_t c) {
  if (c < 0x7F) return c <= ' ';
  return is_between(c, Category::Zs, Category::Cc) || c == kZeroWidthSpace || is_invisible(c);
}

}  // namespace hinshi
