// From a word's scores to its analysis, and to how likely that and the others are.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

class Decoder {
 public:
  Decoder(const Network& network, const Cascade& cascade, const Lexicon& lexicon);

  // Fills in the pair of a word whose best classes are no pair, or are not allowed.
  Pair best_pair(Block& block, Slot slot) {
    if (block.pairs[slot] == kNoPair) block.pairs[slot] = search(block, slot);
    return block.pairs[slot];
  }

  // A word that leaves the cascade at this step with a larger margin has a confidence of 1.
  int32_t certain_margin(size_t step) const { return scales_[step].cutoff; }
  // The probability of each word's pair, by slot.
  void write_confidences(Block& block, float* confidences);
  // Those of all pairs that are not negligible, each under its first analysis.
  std::vector<Likely> distribution(Block& block, Slot slot);

  // Chooses among the analyses of each word's pair, with the head unless one is settled. Where a
  // pair leaves UPOS or XPOS open, the `confidences`, if given, are multiplied by the head's. Both
  // are indexed by slot.
  void choose_analyses(Block& block, Analysis* analyses, float* confidences);
  // Shares each pair's probability among its analyses.
  void refine(Block& block, Slot slot, std::vector<Likely>& distribution);

 private:
  // How one step of the cascade turns a gap between scores into a weight.
  struct Scale {
    int32_t cutoff;  // A larger gap is negligible.
    int64_t steps;   // in the table of weights, for a gap of 65,536
  };

  // Calls `visit(pair, weight)` for the allowed pairs, but for most of the negligible ones.
  template <class Visit>
  void for_each_rival(const Block& block, Slot slot, Visit visit);
  int32_t score_of(const int16_t* scores, Pair pair) const {
    return scores[places_[pair][kUpos]] + scores[places_[pair][kXpos]];
  }
  Pair search(Block& block, Slot slot);
  // kOpen if the head must choose.
  Analysis settled_analysis(Block& block, Slot slot, Pair pair) const;
  const std::vector<Pair>& allowed_pairs(uint32_t constraint);
  // The head's scores, with the analyses that the lexicon forbids ruled out.
  float* allowed_scores(Block& block, size_t row, Slot slot, Pair pair) const;

  const Network& network_;
  const std::optional<Head>& head_;
  const PairSet& pairs_;
  const Lexicon& lexicon_;
  std::vector<std::array<uint16_t, 2>> places_;  // of each pair's two scores
  std::vector<std::vector<Pair>> pairs_of_constraints_;
  std::vector<Scale> scales_;
  // For each UPOS class, a bit for each XPOS class that makes a pair with it, in `mask_count_`
  // words.
  size_t mask_count_;
  std::vector<uint64_t> xpos_masks_;
};

}  // namespace hinshi
