// Lemmas from form and tag: an edit at each end of the word, and a choice of letter case.
// Trees over the word's affixes choose those, and a table holds the words that they get wrong.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lemmas/affix_trees.hpp"
#include "lemmas/filtered_index.hpp"
#include "lemmas/neighbours.hpp"
#include "lemmas/routes.hpp"
#include "lemmas/spelling.hpp"

namespace hinshi {

class Lemmatiser {
 public:
  Lemmatiser(const Tensors& tensors, const TagSet& tags);

  static bool stored_in(const Tensors& tensors) { return tensors.has("lemmas.pairs"); }

  // Appends at least one character unless the word is empty, and says whether the lemma is the same
  // among any neighbours. Safe to call from many threads.
  bool append_lemma(const Occurrence& at, std::string& out) const;

 private:
  struct Rule {
    uint32_t beginning, ending, casing;
  };

  Rule choose_rule(const Spelling& word, const Route& route) const;
  void append_edited(std::string_view form, const Spelling& word, Rule rule,
                     std::string& out) const;
  void append_recased(const Spelling& word, size_t first, size_t end, uint32_t casing,
                      std::string& out) const;
  char32_t capital(char32_t letter) const;

  Array<uint8_t> cuts_;                 // for each edit, how many letters it removes
  std::vector<std::string> additions_;  // and what it puts there
  Array<uint32_t> small_letters_, capitals_;
  size_t context_count_;
  AffixTrees beginnings_, endings_, casings_;
  FilteredIndex words_;
  Array<uint32_t> rules_;
  std::vector<uint32_t> word_rules_;
  std::vector<Route> routes_;  // for each analysis
  Orthography orthography_;
  char thousands_separator_ = 0;  // if lemmas leave it out
  std::optional<AmbiguousWords> ambiguous_;
};

}  // namespace hinshi
