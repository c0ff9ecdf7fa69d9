// Categories and case of code points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hinshi {

// clang-format off
enum class Category : uint8_t {
  Lu, Lt, Ll, Lm, Lo, Mn, Mc, Me, Nd, Nl, No, Pc, Pd, Ps, Pe, Pi, Pf, Po,
  Sm, Sc, Sk, So, Zs, Zl, Zp, Cc, Cf, Cs, Co, Cn
};
// clang-format on

namespace unicode_tables {
struct Kind {
  Category category;
  int32_t to_lower;
};
struct Composition {
  char32_t base, mark, composed;
};
struct Unfolding {
  char32_t folded, parts[4];  // ended by 0
};
extern const Unfolding kUnfoldings[];
extern const size_t kUnfoldingCount;
extern const Composition kCompositions[];
extern const size_t kCompositionCount;
extern const Kind kKinds[];
extern const uint16_t kPages[];
extern const uint8_t kCells[];

inline const Kind& kind(char32_t c) { return kKinds[kCells[kPages[c / 128] * 128 + c % 128]]; }
}  // namespace unicode_tables

// All of these take a code point up to U+10FFFF, which is all that `next_character` returns.
inline Category category(char32_t c) { return unicode_tables::kind(c).category; }
inline char32_t to_lower(char32_t c) { return c + unicode_tables::kind(c).to_lower; }

inline bool is_between(char32_t c, Category first, Category last) {
  return category(c) >= first && category(c) <= last;
}
inline bool is_upper(char32_t c) { return category(c) <= Category::Lt; }
inline bool is_lower(char32_t c) { return category(c) == Category::Ll; }
inline bool is_letter(char32_t c) { return category(c) <= Category::Lo; }
inline bool is_alphanumeric(char32_t c) { return category(c) <= Category::No; }
inline bool is_mark(char32_t c) { return is_between(c, Category::Mn, Category::Me); }
inline bool is_digit(char32_t c) { return category(c) == Category::Nd; }
inline bool is_symbol(char32_t c) { return is_between(c, Category::Sm, Category::So); }

// The one character that NFC writes for these two, or 0.
char32_t composed(char32_t base, char32_t next);

// What a ligature, or a full-width or half-width form, stands for. Empty for other characters.
std::u32string_view unfolded(char32_t c);

}  // namespace hinshi
