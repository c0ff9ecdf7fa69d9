// A word's letters, as written and as the lemma tables know them. This is part of the file format,
// and mirrors training/lemmas/spelling.py.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/hash.hpp"
#include "core/normal_form.hpp"
#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {

struct Orthography {
  NormalForm normal_form;
  bool has_dotless_i = false;  // As in Turkish, where the small letter of I is ı.
};

struct Spelling {
  // Where a word has capitals: dog, Dog, DOG, HOUNDS, DoG.
  enum Shape { kSmall, kInitial, kShortCapitals, kLongCapitals, kMixed, kShapes };
  static constexpr size_t kLongestWord = 64;
  static constexpr size_t kLongestAcronym = 4;

  static constexpr size_t kMaxBytes = 4 * kLongestWord;

  char32_t written[kMaxBytes];
  char32_t folded[kLongestWord];  // in lower case
  char32_t keys[kLongestWord];    // the same with the model's variants replaced, for looking up
  size_t size = 0;
  Shape shape = kSmall;
  bool is_verbatim = true;  // whether `written` is the form's own bytes, one for one
  Hash hash;                // of the keys

  // False if the form is too long to be an inflected word.
  bool read(std::string_view form, const Orthography& orthography) {
    if (form.size() > kMaxBytes) return false;
    const NormalForm& normal_form = orthography.normal_form;
    size = normal_form.spell(form, written);
    // The lemma of a symbol is that symbol, with the joiners of an emoji and the width of a mark.
    if (normal_form.is_standard() && std::none_of(written, written + size, is_alphanumeric)) {
      size = 0;
      for (size_t at = 0; at < form.size();) written[size++] = next_character(form, at);
    }
    if (size > kLongestWord) return false;
    is_verbatim = std::equal(written, written + size, form.begin(), form.end(),
                             [](char32_t c, char byte) { return c < 0x80 && c == char32_t(byte); });
    fold(orthography);
    return true;
  }

 private:
  void fold(const Orthography& orthography) {
    size_t capitals = 0;
    for (size_t at = 0; at < size; ++at) {
      const char32_t c = written[at];
      const bool is_dotless = c == U'I' && orthography.has_dotless_i;
      folded[at] = is_dotless ? U'ı' : to_lower(c);
      capitals += folded[at] != c;
      keys[at] = orthography.normal_form.replace_variant(folded[at]);
      hash.add(keys[at]);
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
