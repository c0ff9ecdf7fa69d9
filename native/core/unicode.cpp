#include "core/unicode.hpp"

#include <algorithm>

#include "core/unicode_tables.inc"

namespace hinshi {
namespace {

// Hangul syllables are composed by arithmetic, from an initial, a vowel and an optional final.
char32_t composed_hangul(char32_t base, char32_t next) {
  constexpr char32_t kFirstInitial = 0x1100;
  constexpr char32_t kFirstVowel = 0x1161;
  constexpr char32_t kNoFinal = 0x11A7;  // The finals follow this code point.
  constexpr char32_t kFirstSyllable = 0xAC00;
  constexpr char32_t kInitials = 19;
  constexpr char32_t kVowels = 21;
  constexpr char32_t kFinals = 28;  // The first means that there is none.

  // The differences are unsigned, so a character below a range also fails the test for it.
  const char32_t initial = base - kFirstInitial;
  const char32_t vowel = next - kFirstVowel;
  if (initial < kInitials && vowel < kVowels) {
    return kFirstSyllable + (initial * kVowels + vowel) * kFinals;
  }
  const char32_t syllable = base - kFirstSyllable;
  const char32_t ending = next - kNoFinal;
  const bool lacks_final = syllable < kInitials * kVowels * kFinals && syllable % kFinals == 0;
  return lacks_final && ending > 0 && ending < kFinals ? base + ending : 0;
}

}  // namespace

char32_t composed(char32_t base, char32_t next) {
  if (const char32_t syllable = composed_hangul(base, next)) return syllable;
  if (!is_combining_mark(next)) return 0;
  using namespace unicode_tables;
  const Composition* end = kCompositions + kCompositionCount;
  const Composition* found = std::partition_point(kCompositions, end, [&](const Composition& row) {
    return row.base < base || (row.base == base && row.mark < next);
  });
  const bool is_listed = found != end && found->base == base && found->mark == next;
  return is_listed ? found->composed : 0;
}

std::u32string_view unfolded(char32_t c) {
  using namespace unicode_tables;
  const Unfolding* end = kUnfoldings + kUnfoldingCount;
  const Unfolding* found =
      std::partition_point(kUnfoldings, end, [&](const Unfolding& row) { return row.folded < c; });
  return found != end && found->folded == c ? found->parts : U"";
}

}  // namespace hinshi
