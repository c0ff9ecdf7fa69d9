// The lemma of a word that has no entry in a table. Trees over its affixes list the edits that are
// likely, and each candidate gains if it is a known lemma, or a compound that ends in one.
#pragma once

#include <vector>

#include "lemmas/affix_trees.hpp"
#include "lemmas/edits.hpp"
#include "lemmas/routes.hpp"

namespace hinshi {

// Scores are logarithms, in this many steps for each factor of e.
inline constexpr int kStepsInNat = 4;

struct Candidate {
  uint32_t beginning, ending;  // numbers of edits
  int cost;                    // how unlikely the edits are
  int bonus = 0;               // for being known
  uint32_t casing = kKeep;     // of a known lemma that has a usual one

  int score() const { return bonus - cost; }
};

class Guesser {
 public:
  Guesser(const Tensors& tensors, const Edits& edits);

  size_t context_count() const { return context_count_; }

  Rule best_rule(const Spelling& word, const Route& route) const;
  // For training. One lemma may come twice.
  std::vector<Candidate> candidates(const Spelling& word, const Route& route) const;

 private:
  // A tree's label is the number of a list of edits, the likeliest first.
  struct EditLists {
    EditLists(const Tensors& tensors, size_t edit_count);
    size_t size() const { return starts.size() - 1; }

    std::vector<uint32_t> starts, edits, costs;
  };

  // Calls `visit` with each candidate that may score more than `floor`, which `visit` may raise.
  template <class Visit>
  void for_each_candidate(const Spelling& word, const Route& route, const int& floor,
                          const Visit& visit) const;
  uint32_t casing(const Spelling& word, const Route& route, uint32_t of_lemma) const;
  void look_up(const Spelling& word, uint32_t group, bool may_be_compound, Candidate& found) const;

  const Edits& edits_;
  size_t context_count_;
  EditLists lists_;
  AffixTrees beginnings_, endings_, casings_;
  FilteredIndex known_;        // hashes of a group's number, and a lemma spelt backwards
  Array<uint8_t> known_info_;  // a bonus, shifted left past two bits of casing
  int max_bonus_ = 0;
};

}  // namespace hinshi
