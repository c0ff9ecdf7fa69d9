// Unicode normalization of words. Every lookup uses it: for tags, lemmas, tokenizing and a user's
// lexicon. Models store hashes of normalized words, so these rules are part of the model format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/tensors.hpp"

namespace hinshi {

// A quick test that most letters fail: whether `c` may be a ligature, or a full-width or half-width
// form. `unfolded` has the exact answer.
inline bool may_unfold(char32_t c) {
  return c >= 0xFB00 || c == 0x3000 || (c >= 0x132 && c <= 0x133) || (c >= 0x1C4 && c <= 0x1F3);
}

// The normal form has composed accents, straight apostrophes, plain hyphens, no invisible
// characters, no ligatures, and no full-width or half-width forms. A model may add a table of
// variants, such as traditional Chinese characters, each with the character that it is read as.
class NormalForm {
 public:
  // Before format 3, each part of a model normalized words in its own way. A model of that time has
  // hashes of those spellings, so it needs the same rules.
  enum class Rules { kStandard, kFormat2Tags, kFormat2Lemmas, kFormat1Lemmas, kUnchanged };

  NormalForm() = default;
  // `legacy_rules` apply if the model was trained before format 3.
  NormalForm(const Tensors& tensors, Rules legacy_rules);

  bool is_standard() const { return rules_ == Rules::kStandard; }
  bool has_variants() const { return variants_.rows() > 0; }

  // Returns "(" for "-LRB-", and so on: the Penn Treebank and Stanford's tools escape brackets.
  // Any other word is returned as it is, and so is every word under the legacy rules.
  std::string_view unescape_bracket(std::string_view word) const {
    if (word.size() != 5 || word[0] != '-' || !is_standard()) return word;
    if (word == "-LRB-") return "(";
    if (word == "-RRB-") return ")";
    if (word == "-LSB-") return "[";
    if (word == "-RSB-") return "]";
    if (word == "-LCB-") return "{";
    if (word == "-RCB-") return "}";
    return word;
  }

  // Writes the word's normalized characters, and returns their count. `out` needs room for as many
  // characters as the word has bytes. Variants are kept, so that a lemma can keep its word's
  // script.
  size_t spell(std::string_view word, char32_t* out) const;
  char32_t replace_variant(char32_t c) const { return may_be_variant(c) ? find_variant(c) : c; }
  const Array<uint32_t>& variants() const { return variants_; }

  // Returns the word normalized and with its variants replaced, as a view of `word` or of `buffer`.
  std::string_view of(std::string_view word, std::string& buffer) const;

 private:
  bool may_be_variant(char32_t c) const { return has_variants() && variant_bits_[uint16_t(c)]; }
  char32_t find_variant(char32_t c) const;

  Rules rules_ = Rules::kStandard;
  Array<uint32_t> variants_;  // Sorted rows of a variant and its replacement.
  // Says whether any variant has these low 16 bits, which saves most searches.
  std::vector<bool> variant_bits_;
};

}  // namespace hinshi
