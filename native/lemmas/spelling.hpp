// A word's letters, as written and as the lemma tables know them. This is part of the file format,
// and mirrors training/lemmas/spelling.py.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/hash.hpp"
#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {

struct Orthography {
  bool composes_accents = true;
  bool has_dotless_i = false;  // As in Turkish, where the small letter of I is ı.
};

struct Spelling {
  // Where a word has capitals: dog, Dog, DOG, HOUNDS, DoG.
  enum Shape { kSmall, kInitial, kShortCapitals, kLongCapitals, kMixed, kShapes };
  static constexpr size_t kLongestWord = 64;
  static constexpr size_t kLongestAcronym = 4;

  char32_t written[kLongestWord], folded[kLongestWord];
  size_t size = 0;
  Shape shape = kSmall;
  bool is_ascii = true;
  Hash hash;  // of the folded letters

  // False if the form is too long to be an inflected word.
  bool read(std::string_view form, Orthography orthography) {
    for (size_t at = 0; at < form.size();) {
      char32_t c = next_character(form, at);
      if (c >= 0x80) {
        is_ascii = false;
        if (c == U'’' || c == U'ʼ') c = U'\'';
        if (orthography.composes_accents && size) {
          if (const char32_t both = composed(written[size - 1], c)) c = both, --size;
        }
      }
      if (size == kLongestWord) return false;
      written[size++] = c;
    }
    fold(orthography.has_dotless_i ? U'ı' : U'i');
    return true;
  }

 private:
  void fold(char32_t small_of_capital_i) {
    size_t capitals = 0;
    for (size_t at = 0; at < size; ++at) {
      const char32_t c = written[at];
      const char32_t small = c < 0x80 ? c + 32 * (c - U'A' < 26) : to_lower(c);
      folded[at] = c == U'I' ? small_of_capital_i : small;
      capitals += small != c;
      hash.add(folded[at]);
    }
    if (capitals == 1 && folded[0] != written[0]) {
      shape = kInitial;
    } else if (capitals) {
      shape = std::any_of(written, written + size, is_lower) ? kMixed
              : size > kLongestAcronym                       ? kLongCapitals
                                                             : kShortCapitals;
    }
  }
};

}  // namespace hinshi
