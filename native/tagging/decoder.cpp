#include "tagging/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tagging/pair_softmax.hpp"

namespace hinshi {

Decoder::Decoder(const Network& network, const Cascade& cascade, const Lexicon& lexicon)
    : network_(network), head_(cascade.head), pairs_(network.pairs), lexicon_(lexicon) {}

float* Decoder::allowed_scores(WordBlock& block, size_t row, Slot slot, Pair pair) const {
  float* scores = head_->score(block, row, pair);
  if (const uint32_t constraint = block.header(slot).constraint) {
    const auto& analyses = pairs_.analyses(pair);
    for (size_t index = 0; index < analyses.size(); ++index) {
      if (!lexicon_.allows(constraint, analyses[index])) scores[index] = -INFINITY;
    }
  }
  return scores;
}

Analysis Decoder::settled_analysis(WordBlock& block, Slot slot, Pair pair) const {
  const Analysis analysis = block.lookups(slot).analyses.of(pair, network_.settled);
  const uint32_t constraint = block.header(slot).constraint;
  const bool is_forbidden =
      constraint != Lexicon::kUnconstrained && !lexicon_.allows(constraint, analysis);
  return is_forbidden ? kUndecided : analysis;
}

float Decoder::probability_of_tags(Analysis best, const std::vector<Analysis>& candidates,
                                   const float* probabilities) const {
  const TagSet& tags = network_.tags;
  float total = 0;
  for (size_t index = 0; index < candidates.size(); ++index) {
    const auto agrees = [&](Column column) {
      return tags.tag(candidates[index], column) == tags.tag(best, column);
    };
    if (agrees(kUpos) && agrees(kXpos)) total += probabilities[index];
  }
  return std::min(total, 1.0f);
}

void Decoder::choose_analyses(WordBlock& block, Analysis* analyses, float* confidences) {
  SlotList undecided;
  for (const Slot slot : block.words) {
    analyses[slot] = settled_analysis(block, slot, block.pairs[slot]);
    undecided.add_if(analyses[slot] == kUndecided, slot);
  }
  head_->prepare(block, undecided);
  for_each_batch(undecided, [&](const Slot* slots, size_t count) {
    Pair pairs[kScratchRows];
    for (size_t i = 0; i < count; ++i) pairs[i] = block.pairs[slots[i]];
    head_->run_hidden(block, slots, pairs, count);
    for (size_t i = 0; i < count; ++i) {
      const auto& candidates = pairs_.analyses(pairs[i]);
      float* scores = allowed_scores(block, i, slots[i], pairs[i]);
      const Analysis best =
          candidates[std::max_element(scores, scores + candidates.size()) - scores];
      analyses[slots[i]] = best;
      if (confidences && pairs_.is_ambiguous_in(kXpos)) {
        softmax(scores, candidates.size());
        confidences[slots[i]] *= probability_of_tags(best, candidates, scores);
      }
    }
  });
}

void Decoder::refine(WordBlock& block, Slot slot, std::vector<ScoredAnalysis>& distribution) {
  SlotList word;
  word.add(slot);
  head_->prepare(block, word);
  for (const auto [first_analysis, pair_probability] : std::exchange(distribution, {})) {
    const Pair pair = pairs_.of(first_analysis);
    const auto& candidates = pairs_.analyses(pair);
    if (const Analysis settled = settled_analysis(block, slot, pair); settled != kUndecided) {
      distribution.push_back({settled, pair_probability});
      continue;
    }
    head_->run_hidden(block, &slot, &pair, 1);
    float* probabilities = allowed_scores(block, 0, slot, pair);
    softmax(probabilities, candidates.size());
    for (size_t index = 0; index < candidates.size(); ++index) {
      if (probabilities[index] > 0) {
        distribution.push_back({candidates[index], pair_probability * probabilities[index]});
      }
    }
  }
}

}  // namespace hinshi
