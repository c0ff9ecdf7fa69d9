// How a form becomes its lemma: an edit at each end of the word, and a choice of letter case.
#pragma once

#include <string>
#include <vector>

#include "lemmas/spelling.hpp"

namespace hinshi {

// What happens to the letters that a lemma takes from its form. This is part of the file format.
enum Casing : uint32_t { kKeep, kLower, kTitle, kUpper, kCasings };

struct Rule {
  uint32_t beginning, ending;  // numbers of edits
  uint32_t casing;
};

class Edits {
 public:
  Edits(const Tensors& tensors, const Orthography& orthography);

  size_t size() const { return cuts_.size(); }
  // How many letters an edit removes, and those that it adds, as a Spelling's keys.
  size_t cut(uint32_t edit) const { return cuts_[edit]; }
  const std::u32string& added_keys(uint32_t edit) const { return added_keys_[edit]; }

  // False, with nothing appended, if the rule holds text that was masked for another word.
  bool apply(Rule rule, std::string_view form, const Spelling& word, std::string& out) const;

 private:
  bool unmask(uint32_t edit, const Spelling& word, std::string& addition) const;
  void append_recased(const Spelling& word, size_t first, size_t end, uint32_t casing,
                      std::string& out) const;

  const Orthography& orthography_;
  Array<uint8_t> cuts_;
  std::vector<std::string> additions_;
  std::vector<std::u32string> added_keys_;
};

}  // namespace hinshi
