// From a word's scores to the probabilities of its pairs, with the same bits on every CPU.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

// Turns scores into probabilities.
void softmax(float* scores, size_t count);

class PairSoftmax {
 public:
  PairSoftmax(const Network& network, const Cascade& cascade, const Lexicon& lexicon);

  // The best of the pairs that the word may have.
  Pair best_allowed_pair(const Block& block, Slot slot);

  // A word that leaves the cascade at this step with a larger margin has a confidence of 1.
  int32_t certain_margin(size_t step) const { return weights_[step].cutoff; }
  // The probability of each word's pair, by slot.
  void write_confidences(const Block& block, float* confidences);
  // Those of all pairs that are not negligible, each under its first analysis.
  std::vector<Likely> distribution(const Block& block, Slot slot);

 private:
  int32_t score_of(const int16_t* scores, Pair pair) const {
    return scores[places_[2 * pair]] + scores[places_[2 * pair + 1]];
  }
  const std::vector<Pair>& allowed_pairs(uint32_t constraint);
  uint64_t total_weight(const Block& block, Slot slot);
  // Calls `visit(pair, weight)` for the allowed pairs, but for most of the negligible ones.
  template <class Visit>
  void for_each_rival(const Block& block, Slot slot, Visit visit);

  const PairSet& pairs_;
  const Lexicon& lexicon_;
  std::vector<uint16_t> places_;  // of each pair's two scores
  std::vector<std::vector<Pair>> pairs_of_constraints_;
  std::vector<PairWeights> weights_;  // for each step of the cascade
  bool fits_kernel_;
  // For each UPOS class, `mask_count_` masks, with a bit for each XPOS class that it pairs with.
  size_t mask_count_;
  std::vector<uint64_t> xpos_masks_;
};

}  // namespace hinshi
