// Lemmas from form and tag: an edit at each end of the word, and a choice of letter case.
// Trees over the word's affixes choose those, and a table holds the words that they get wrong.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lemmas/affix_trees.hpp"
#include "lemmas/filtered_index.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

class Lemmatiser {
 public:
  Lemmatiser(const Tensors& tensors, const TagSet& tags);

  static bool stored_in(const Tensors& tensors) { return tensors.has("lemmas.pairs"); }

  size_t analysis_count() const { return contexts_.size(); }

  // Appends at least one character unless `form` is empty. Safe to call from many threads.
  void append_lemma(std::string_view form, Analysis analysis, std::string& out) const;

 private:
  struct Word;
  struct Rule {
    uint32_t beginning, ending, casing;
  };
  // A context is an analysis, or a group of them: those of one UPOS. kNone is no context.
  struct Contexts {
    uint32_t own_words, shared_words, trees;
  };
  static constexpr uint32_t kNone = UINT32_MAX;

  void read_contexts(const Tensors& tensors, const TagSet& tags);
  Rule choose_rule(const Word& word, const Contexts& contexts) const;
  void append_recased(const Word& word, size_t first, size_t end, uint32_t casing,
                      std::string& out) const;
  char32_t capital(char32_t letter) const;

  Array<uint8_t> cuts_;                 // for each edit, how many letters it removes
  std::vector<std::string> additions_;  // and what it puts there
  Array<uint32_t> small_letters_, capitals_;
  size_t context_count_;
  AffixTrees beginnings_, endings_, casings_;
  FilteredIndex words_;
  Array<uint32_t> word_rules_, rules_;
  std::vector<Contexts> contexts_;  // for each analysis
};

}  // namespace hinshi
