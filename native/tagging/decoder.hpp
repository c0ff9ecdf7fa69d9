// From a word's pair of tags to its analysis.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

class Decoder {
 public:
  Decoder(const Network& network, const Cascade& cascade, const Lexicon& lexicon);

  // Chooses among the analyses of each word's pair, with the head unless one is settled. Where a
  // pair leaves UPOS or XPOS open, the `confidences`, if given, are multiplied by the head's. Both
  // are indexed by slot.
  void choose_analyses(Block& block, Analysis* analyses, float* confidences);
  // Shares each pair's probability among its analyses.
  void refine(Block& block, Slot slot, std::vector<Likely>& distribution);

 private:
  // kOpen if the head must choose.
  Analysis settled_analysis(Block& block, Slot slot, Pair pair) const;
  // The head's scores, with the analyses that the lexicon forbids ruled out.
  float* allowed_scores(Block& block, size_t row, Slot slot, Pair pair) const;

  const Network& network_;
  const std::optional<Head>& head_;
  const PairSet& pairs_;
  const Lexicon& lexicon_;
};

}  // namespace hinshi
