// Chooses each word's full analysis, with its features, once the stages have chosen its pair.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

class Decoder {
 public:
  Decoder(const Network& network, const Cascade& cascade, const Lexicon& lexicon);

  // Writes each word's analysis: the settled one, if there is one, or else the head's choice. If a
  // pair stands for several UPOS or XPOS tags, the word's confidence is multiplied by the head's
  // probability for its tags. Both arrays are indexed by slot, and `confidences` may be null.
  void choose_analyses(WordBlock& block, Analysis* analyses, float* confidences);
  // Turns a distribution over pairs into a distribution over analyses.
  void refine(WordBlock& block, Slot slot, std::vector<ScoredAnalysis>& distribution);

 private:
  // Returns kUndecided if the head must choose.
  Analysis settled_analysis(WordBlock& block, Slot slot, Pair pair) const;
  // Returns the head's scores, with minus infinity for the analyses that the lexicon forbids.
  float* allowed_scores(WordBlock& block, size_t row, Slot slot, Pair pair) const;
  // Returns the total probability of the candidates that have the same UPOS and XPOS as `best`.
  float probability_of_tags(Analysis best, const std::vector<Analysis>& candidates,
                            const float* probabilities) const;

  const Network& network_;
  const std::optional<Head>& head_;
  const PairSet& pairs_;
  const Lexicon& lexicon_;
};

}  // namespace hinshi
