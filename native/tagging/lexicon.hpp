// A user's own words: the analyses that each may get, and their lemmas.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/entry_table.hpp"
#include "core/normal_form.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// A word takes the entry that is spelt as it is, or else one with the same plain spelling.
class Lexicon {
 public:
  static constexpr uint32_t kUnconstrained = 0;

  // `constraints` are numbered from 1. A lemma's constraint says which analyses it is for.
  // `names` is the constraint that allows proper nouns.
  explicit Lexicon(size_t analysis_count,
                   const std::vector<std::vector<Analysis>>& constraints = {}, EntryTable tags = {},
                   EntryTable lemmas = {}, uint32_t names = kUnconstrained,
                   NormalForm normal_form = {});

  // The word's normal form, with one space for each run of white space. It is a view of `word`
  // itself or of `buffer`.
  std::string_view plain_spelling(std::string_view word, std::string& buffer) const;

  uint32_t constraint_of(std::string_view word) const {
    return tags_.empty() ? kUnconstrained : find_constraint(word);
  }

  // Empty if the user gave none. An entry in lower case also serves a word with capitals
  // ("Earnings"), unless that is a proper noun.
  std::string_view lemma_of(std::string_view word, Analysis analysis) const;

  bool has_lemmas() const { return !lemmas_.empty(); }
  bool empty() const { return tags_.empty() && lemmas_.empty(); }
  bool contains(std::string_view word) const;
  bool allows(uint32_t constraint, Analysis analysis) const;

  const EntryTable& tags() const { return tags_; }
  const EntryTable& lemmas() const { return lemmas_; }

  // For each constraint, its analyses in rising order. The first has them all.
  std::vector<std::vector<Analysis>> allowed;

 private:
  uint32_t find_constraint(std::string_view word) const;
  std::optional<EntryTable::Entry> find_entry(const EntryTable& table, std::string_view word) const;
  void add_plain_spellings(EntryTable& table) const;

  NormalForm normal_form_;
  EntryTable tags_, lemmas_;
  uint32_t names_;
};

}  // namespace hinshi
