// Guesses the lemma of a word that is in no table. Trees over the word's affixes propose the likely
// edits. A candidate gets a bonus if it is a known lemma, or a compound that ends in one.
#pragma once

#include <vector>

#include "lemmas/affix_trees.hpp"
#include "lemmas/edits.hpp"
#include "lemmas/routes.hpp"

namespace hinshi {

// Costs and bonuses are natural logarithms, multiplied by this to make integers.
inline constexpr int kStepsInNat = 4;

struct LemmaCandidate {
  // The numbers of the two edits.
  uint32_t beginning;
  uint32_t ending;
  int cost;                     // The negative log probability of the edits.
  int bonus = 0;                // For being a known lemma.
  uint32_t casing = kKeepCase;  // The usual case of a known lemma, if it has one.

  int score() const { return bonus - cost; }
};

class Guesser {
 public:
  Guesser(const Tensors& tensors, const Edits& edits);

  size_t context_count() const { return context_count_; }

  LemmaRule best_rule(const Spelling& word, const Route& route) const;
  // Returns all candidates, for training. Several may give the same lemma.
  std::vector<LemmaCandidate> candidates(const Spelling& word, const Route& route) const;

 private:
  // A tree's label is the number of a list of edits, with the most likely first. List n is the
  // items of `edits` and `costs` from starts[n] up to starts[n + 1].
  struct EditLists {
    EditLists(const Tensors& tensors, size_t edit_count);
    size_t size() const { return starts.size() - 1; }

    std::vector<uint32_t> starts;
    std::vector<uint32_t> edits;
    std::vector<uint32_t> costs;
  };

  // Calls `visit` for each candidate that might score above `score_to_beat`, which `visit` may
  // raise.
  template <class Visit>
  void for_each_candidate(const Spelling& word, const Route& route, const int& score_to_beat,
                          const Visit& visit) const;
  uint32_t choose_casing(const Spelling& word, const Route& route, uint32_t lemma_casing) const;
  // Looks the candidate up among the known lemmas, and sets its bonus and casing.
  void add_bonus(const Spelling& word, uint32_t group, bool may_be_compound,
                 LemmaCandidate& candidate) const;
  int known_bonus(uint32_t row) const { return known_info_[row] >> kCasingBits; }
  uint32_t known_casing(uint32_t row) const { return known_info_[row] & kCasingMask; }

  const Edits& edits_;
  size_t context_count_;
  EditLists lists_;
  AffixTrees beginnings_;
  AffixTrees endings_;
  AffixTrees casings_;
  FilteredIndex known_;        // Keys of a group's number followed by a reversed lemma.
  Array<uint8_t> known_info_;  // The bonus and casing of each known lemma.
  int max_bonus_ = 0;
};

}  // namespace hinshi
