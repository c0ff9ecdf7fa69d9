// Turns a word's form into its lemma by a rule. A rule has an edit for each end of the word, and a
// choice of letter case. An edit removes some letters and adds others: for "Studies", the edit at
// the end removes three letters and adds "y".
#pragma once

#include <string>
#include <vector>

#include "lemmas/spelling.hpp"

namespace hinshi {

// The case of the letters that a lemma takes from its form. Models store these numbers.
enum Casing : uint32_t { kKeepCase, kLowerCase, kTitleCase, kUpperCase, kCasingCount };

inline constexpr int kCasingBits = 2;
inline constexpr uint32_t kCasingMask = (1 << kCasingBits) - 1;

struct LemmaRule {
  // The numbers of the two edits.
  uint32_t beginning;
  uint32_t ending;
  uint32_t casing;
};

class Edits {
 public:
  Edits(const Tensors& tensors, const Orthography& orthography);

  size_t size() const { return removed_counts_.size(); }
  // How many letters an edit removes, and which it adds, in the form of `Spelling::keys`.
  size_t removed_count(uint32_t edit) const { return removed_counts_[edit]; }
  const std::u32string& added_keys(uint32_t edit) const { return added_keys_[edit]; }

  // Appends the lemma to `out`. Returns false, and appends nothing, if the rule adds text that was
  // masked for another word.
  bool apply(LemmaRule rule, std::string_view form, const Spelling& word, std::string& out) const;

 private:
  bool unmask(uint32_t edit, const Spelling& word, std::string& addition) const;
  void append_recased(const Spelling& word, size_t first, size_t end, uint32_t casing,
                      std::string& out) const;

  const Orthography& orthography_;
  Array<uint8_t> removed_counts_;
  std::vector<std::string> additions_;
  std::vector<std::u32string> added_keys_;
};

}  // namespace hinshi
