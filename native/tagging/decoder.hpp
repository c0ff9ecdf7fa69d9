// From a word's scores to its analysis, and to how likely that and the others are.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

class Decoder {
 public:
  Decoder(const Network& network, const Lexicon& lexicon);

  // Fills in the pair of a word whose best classes are no pair, or are not allowed.
  Pair best_pair(Block& block, Slot slot) {
    if (block.pairs[slot] == kNoPair) block.pairs[slot] = search(block, slot);
    return block.pairs[slot];
  }

  // The probability of the word's pair. Those of all pairs go to `distribution`, if it is given,
  // each under its first analysis.
  float confidence(Block& block, Slot slot, std::vector<Likely>* distribution);

  // Chooses among the analyses of each word's pair, with the head unless one is settled. Where a
  // pair leaves UPOS or XPOS open, the `confidences`, if given, are multiplied by the head's. Both
  // are indexed by slot.
  void choose_analyses(Block& block, const Slots& words, Analysis* analyses, float* confidences);
  // Shares each pair's probability among its analyses.
  void refine(Block& block, Slot slot, std::vector<Likely>& distribution);

 private:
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
  const PairSet& pairs_;
  const Lexicon& lexicon_;
  std::vector<std::array<uint16_t, 2>> places_;  // of each pair's two scores
  std::vector<std::vector<Pair>> pairs_of_upos_, pairs_of_constraints_;
  std::vector<uint16_t> rivals_;
};

}  // namespace hinshi
