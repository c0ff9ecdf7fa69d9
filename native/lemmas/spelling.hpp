// A word decoded for the lemmatizer: its letters as written, in lower case, and as lookup keys.
// Models store hashes of the keys, so this is part of the format.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/hash.hpp"
#include "core/utf8.hpp"
#include "lemmas/orthography.hpp"

namespace hinshi {

struct Spelling {
  // The pattern of a word's capitals. Examples, in order: dog, Dog, DOG, HOUNDS, DoG.
  enum CaseShape { kSmall, kInitial, kShortCapitals, kLongCapitals, kMixed, kShapeCount };
  static constexpr size_t kMaxLetters = 64;
  static constexpr size_t kMaxBytes = kMaxCharacterBytes * kMaxLetters;
  static constexpr size_t kMaxAcronymLetters = 4;

  char32_t written[kMaxBytes];  // In the normal form.
  char32_t lower[kMaxLetters];
  char32_t keys[kMaxLetters];  // In lower case, with the model's variant characters replaced.
  size_t size = 0;
  CaseShape shape = kSmall;
  bool is_verbatim = true;  // Whether the form is ASCII, and normalizing did not change it.
  Hash hash;                // The hash of `keys`.

  // Fills in the members. Returns false if the form is too long to be an inflected word.
  bool read(std::string_view form, const Orthography& orthography) {
    if (form.size() > kMaxBytes) return false;
    const NormalForm& normal_form = orthography.normal_form();
    const std::string_view text = normal_form.unescape_bracket(form);
    size = normal_form.spell(text, written);
    // A symbol is its own lemma, so it is not normalized. That would drop the joiners of an emoji,
    // and change the width of a punctuation mark.
    if (normal_form.is_standard() && std::none_of(written, written + size, is_alphanumeric)) {
      size = 0;
      for (size_t index = 0; index < text.size();) written[size++] = next_character(text, index);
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
    for (size_t index = 0; index < size; ++index) {
      lower[index] = orthography.lower(written[index]);
      if (lower[index] != written[index]) ++capitals;
      keys[index] = orthography.normal_form().replace_variant(lower[index]);
      hash.add(keys[index]);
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
