// Turns a word's scores into probabilities for its pairs. The results are the same on every CPU.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

// Turns scores into probabilities, in place.
void softmax(float* scores, size_t count);

class PairSoftmax {
 public:
  PairSoftmax(const Network& network, const Cascade& cascade, const Lexicon& lexicon);

  // Returns the highest-scoring pair among those that the lexicon allows for the word.
  Pair best_allowed_pair(const WordBlock& block, Slot slot);

  // A word that leaves the cascade at this step with a larger margin has a confidence of 1.
  int32_t certain_margin(size_t step) const { return weights_[step].cutoff; }
  // Writes the probability of each word's pair. `confidences` is indexed by slot.
  void write_confidences(const WordBlock& block, float* confidences);
  // Returns the probabilities of the pairs that are not negligible. Each pair is represented by its
  // first analysis.
  std::vector<ScoredAnalysis> distribution(const WordBlock& block, Slot slot);

 private:
  int32_t score_of(const int16_t* scores, Pair pair) const {
    return scores[score_indexes_[2 * pair]] + scores[score_indexes_[2 * pair + 1]];
  }
  const std::vector<Pair>& allowed_pairs(uint32_t constraint);
  uint64_t total_weight(const WordBlock& block, Slot slot);
  // Calls `visit(pair, weight)` for each allowed pair. Most pairs with a weight of 0 are skipped.
  template <class Visit>
  void for_each_likely_pair(const WordBlock& block, Slot slot, Visit visit);

  const PairSet& pairs_;
  const Lexicon& lexicon_;
  std::vector<uint16_t> score_indexes_;                  // The indexes of each pair's two scores.
  std::vector<std::vector<Pair>> pairs_of_constraints_;  // Each is filled on first use.
  std::vector<PairWeights> weights_;                     // One for each step of the cascade.
  bool fits_kernel_;  // Whether `Kernels::sum_weights` can handle this many scores and pairs.
  // Each UPOS class has `mask_count_` masks, with a bit for each XPOS class that it pairs with.
  size_t mask_count_;
  std::vector<uint64_t> xpos_masks_;
};

}  // namespace hinshi
