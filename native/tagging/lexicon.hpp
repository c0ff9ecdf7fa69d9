// A user's lexicon, which restricts the tags of some words and sets their lemmas.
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

  uint32_t constraint_of(std::string_view word) const {
    return tags_.empty() ? kUnconstrained : find_constraint(word);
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

  NormalForm normal_form_;
  EntryTable tags_;
  EntryTable lemmas_;
  uint32_t proper_nouns_;
};

}  // namespace hinshi
