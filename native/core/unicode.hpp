// Unicode character properties. hinshi has its own tables, which unicode_tables.py generates, so
// that results do not depend on the platform's version of Unicode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hinshi {

constexpr char32_t kMaxCodePoint = 0x10FFFF;

// Unicode's general categories, in an order that lets the tests below compare ranges.
// clang-format off
enum class Category : uint8_t {
  Lu, Lt, Ll, Lm, Lo, Mn, Mc, Me, Nd, Nl, No, Pc, Pd, Ps, Pe, Pi, Pf, Po,
  Sm, Sc, Sk, So, Zs, Zl, Zp, Cc, Cf, Cs, Co, Cn
};
// clang-format on

namespace unicode_tables {
struct Kind {
  Category category;
  int32_t to_lower;  // What to add to a character to get its lower case.
};
struct Composition {
  char32_t base;
  char32_t mark;
  char32_t composed;
};
struct Unfolding {
  char32_t folded;
  char32_t parts[4];  // Terminated by 0.
};
extern const Unfolding kUnfoldings[];
extern const size_t kUnfoldingCount;
extern const Composition kCompositions[];
extern const size_t kCompositionCount;
extern const Kind kKinds[];
extern const uint16_t kPages[];
extern const uint8_t kCells[];

// A two-level table: pages of characters with the same properties are stored once.
constexpr size_t kPageSize = 128;  // As in unicode_tables.py.

inline const Kind& kind(char32_t c) {
  const size_t page = kPages[c / kPageSize];
  return kKinds[kCells[page * kPageSize + c % kPageSize]];
}
}  // namespace unicode_tables

// These functions need a code point of at most kMaxCodePoint, such as `next_character` returns.
inline Category category(char32_t c) { return unicode_tables::kind(c).category; }
inline char32_t to_lower(char32_t c) { return c + unicode_tables::kind(c).to_lower; }

inline bool is_between(char32_t c, Category first, Category last) {
  return category(c) >= first && category(c) <= last;
}
inline bool is_upper(char32_t c) { return category(c) <= Category::Lt; }
inline bool is_lower(char32_t c) { return category(c) == Category::Ll; }
inline bool is_letter(char32_t c) { return category(c) <= Category::Lo; }
inline bool is_alphanumeric(char32_t c) { return category(c) <= Category::No; }
inline bool is_combining_mark(char32_t c) { return is_between(c, Category::Mn, Category::Me); }
inline bool is_digit(char32_t c) { return category(c) == Category::Nd; }
inline bool is_symbol(char32_t c) { return is_between(c, Category::Sm, Category::So); }

// Returns the single character that NFC composes these two into, or 0 if there is none.
char32_t composed(char32_t base, char32_t next);

// Returns the characters that a ligature, or a full-width or half-width form, stands for. For any
// other character, the result is empty.
std::u32string_view unfolded(char32_t c);

}  // namespace hinshi
