#include "core/unicode.hpp"

#include <algorithm>

#include "core/unicode_tables.inc"

namespace hinshi {

char32_t composed(char32_t base, char32_t next) {
  // Hangul syllables are laid out by 19 initials, 21 vowels and 28 finals, the first being none.
  const char32_t initial = base - 0x1100, vowel = next - 0x1161;
  if (initial < 19 && vowel < 21) return 0xAC00 + (initial * 21 + vowel) * 28;
  const char32_t syllable = base - 0xAC00, last = next - 0x11A7;
  if (syllable < 19 * 21 * 28 && syllable % 28 == 0 && last > 0 && last < 28) return base + last;

  if (!is_mark(next)) return 0;
  using namespace unicode_tables;
  const Composition* end = kCompositions + kCompositionCount;
  const Composition* found = std::partition_point(kCompositions, end, [&](const Composition& row) {
    return row.base < base || (row.base == base && row.mark < next);
  });
  return found != end && found->base == base && found->mark == next ? found->composed : 0;
}

std::u32string_view unfolded(char32_t c) {
  using namespace unicode_tables;
  const Unfolding* end = kUnfoldings + kUnfoldingCount;
  const Unfolding* found =
      std::partition_point(kUnfoldings, end, [&](const Unfolding& row) { return row.folded < c; });
  return found != end && found->folded == c ? found->parts : U"";
}

}  // namespace hinshi
