// Restrictions on the tags of single words, from a user's lexicon and from a model's table of
// symbols. The user's lexicon can also set lemmas.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/entry_table.hpp"
#include "core/normal_form.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// A "constraint" is the number of a set of allowed analyses. Each entry refers to one.
//
// A word matches the entry with exactly its spelling, or else one with the same `plain_spelling`.
class Lexicon {
 public:
  static constexpr uint32_t kUnconstrained = 0;

  // `constraints` are numbered from 1. For an entry of `lemmas`, the constraint says which analyses
  // the lemma applies to. `proper_nouns` is the constraint that allows just the proper nouns.
  explicit Lexicon(size_t analysis_count,
                   const std::vector<std::vector<Analysis>>& constraints = {}, EntryTable tags = {},
                   EntryTable lemmas = {}, uint32_t proper_nouns = kUnconstrained,
                   NormalForm normal_form = {});

  // Returns the word's normal form, with one space for each run of white space, as a view of `word`
  // or of `buffer`.
  std::string_view plain_spelling(std::string_view word, std::string& buffer) const;

  // Adds the model's table of symbols, if it has one. training/symbols.py describes it.
  void add_symbols(const Tensors& model);

  // The user's entry has priority over the table of symbols.
  uint32_t constraint_of(std::string_view word) const {
    if (tags_.empty() && other_symbols_ == kUnconstrained) return kUnconstrained;
    return find_constraint(word);
  }

  // Returns the user's lemma, or an empty string if there is none. An entry in lower case also
  // applies to a word with capitals ("Earnings"), unless that is a proper noun.
  std::string_view lemma_of(std::string_view word, Analysis analysis) const;

  bool has_lemmas() const { return !lemmas_.empty(); }
  bool empty() const { return tags_.empty() && lemmas_.empty(); }
  bool contains(std::string_view word) const;
  bool allows(uint32_t constraint, Analysis analysis) const;

  const EntryTable& tags() const { return tags_; }
  const EntryTable& lemmas() const { return lemmas_; }

  // The analyses that each constraint allows, in ascending order. kUnconstrained allows all.
  std::vector<std::vector<Analysis>> allowed;

 private:
  uint32_t find_constraint(std::string_view word) const;
  std::optional<EntryTable::Entry> find_entry(const EntryTable& table, std::string_view word) const;
  void add_plain_spellings(EntryTable& table) const;
  uint32_t constraint_for(const std::vector<Analysis>& analyses);

  NormalForm normal_form_;
  EntryTable tags_;
  EntryTable lemmas_;
  uint32_t proper_nouns_;
  EntryTable symbols_;
  uint32_t other_symbols_ = kUnconstrained;  // For the symbols that have no entry.
};

// Whether the word starts with punctuation or a symbol, and has no letter or number: "|", "->".
bool is_symbol_word(std::string_view word);

}  // namespace hinshi
