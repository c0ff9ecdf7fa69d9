// A word's letters, as written and as the lemma tables know them. This is part of the file format.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/hash.hpp"
#include "core/utf8.hpp"
#include "lemmas/orthography.hpp"

namespace hinshi {

struct Spelling {
  // Where a word has capitals: dog, Dog, DOG, HOUNDS, DoG.
  enum Shape { kSmall, kInitial, kShortCapitals, kLongCapitals, kMixed, kShapes };
  static constexpr size_t kMaxLetters = 64;
  static constexpr size_t kMaxBytes = 4 * kMaxLetters;
  static constexpr size_t kMaxAcronymLetters = 4;

  char32_t written[kMaxBytes];  // in the normal form
  char32_t lower[kMaxLetters];
  char32_t keys[kMaxLetters];  // the same with the model's variants replaced, for looking up
  size_t size = 0;
  Shape shape = kSmall;
  bool is_verbatim = true;  // whether `written` is the form's own bytes, one for one
  Hash hash;                // of the keys

  // False if the form is too long to be an inflected word.
  bool read(std::string_view form, const Orthography& orthography) {
    if (form.size() > kMaxBytes) return false;
    const NormalForm& normal_form = orthography.normal_form();
    size = normal_form.spell(form, written);
    // A symbol is its own lemma, with the joiners of an emoji and the width of a mark.
    if (normal_form.is_standard() && std::none_of(written, written + size, is_alphanumeric)) {
      size = 0;
      for (size_t at = 0; at < form.size();) written[size++] = next_character(form, at);
    }
    if (size > kMaxLetters) return false;
    const auto is_same = [](char32_t c, char byte) { return c < 0x80 && c == char32_t(byte); };
    is_verbatim = std::equal(written, written + size, form.begin(), form.end(), is_same);
    fold(orthography);
    return true;
  }

 private:
  void fold(const Orthography& orthography) {
    size_t capitals = 0;
    for (size_t at = 0; at < size; ++at) {
      lower[at] = orthography.lower(written[at]);
      if (lower[at] != written[at]) ++capitals;
      keys[at] = orthography.normal_form().replace_variant(lower[at]);
      hash.add(keys[at]);
    }
    if (capitals == 0) {
      shape = kSmall;
    } else if (capitals == 1 && lower[0] != written[0]) {
      shape = kInitial;
    } else if (std::any_of(written, written + size, is_lower)) {
      shape = kMixed;
    } else {
      shape = size > kMaxAcronymLetters ? kLongCapitals : kShortCapitals;
    }
  }
};

}  // namespace hinshi
