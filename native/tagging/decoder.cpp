#include "tagging/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tagging/pair_softmax.hpp"

namespace hinshi {

Decoder::Decoder(const Network& network, const Cascade& cascade, const Lexicon& lexicon)
    : network_(network), head_(cascade.head), pairs_(network.pairs), lexicon_(lexicon) {}

float* Decoder::allowed_scores(Block& block, size_t row, Slot slot, Pair pair) const {
  float* scores = head_->score(block, row, pair);
  if (const uint32_t constraint = block.header(slot).constraint) {
    const auto& analyses = pairs_.analyses(pair);
    for (size_t at = 0; at < analyses.size(); ++at) {
      if (!lexicon_.allows(constraint, analyses[at])) scores[at] = -INFINITY;
    }
  }
  return scores;
}

Analysis Decoder::settled_analysis(Block& block, Slot slot, Pair pair) const {
  const Analysis analysis = block.readings(slot).analyses.of(pair, network_.settled);
  const uint32_t constraint = block.header(slot).constraint;
  return constraint && !lexicon_.allows(constraint, analysis) ? kOpen : analysis;
}

void Decoder::choose_analyses(Block& block, Analysis* analyses, float* confidences) {
  const TagSet& tags = network_.tags;
  Slots open;
  for (const Slot slot : block.words) {
    analyses[slot] = settled_analysis(block, slot, block.pairs[slot]);
    open.add_if(analyses[slot] == kOpen, slot);
  }
  head_->prepare(block, open);
  in_parts(open, [&](const Slot* slots, size_t count) {
    Pair pairs[kScratchRows];
    for (size_t i = 0; i < count; ++i) pairs[i] = block.pairs[slots[i]];
    head_->run_hidden(block, slots, pairs, count);
    for (size_t i = 0; i < count; ++i) {
      const auto& candidates = pairs_.analyses(pairs[i]);
      float* scores = allowed_scores(block, i, slots[i], pairs[i]);
      const Analysis best = analyses[slots[i]] =
          candidates[std::max_element(scores, scores + candidates.size()) - scores];
      if (!confidences || !pairs_.leaves_open(kXpos)) continue;
      softmax(scores, candidates.size());
      float share = 0;
      for (size_t at = 0; at < candidates.size(); ++at) {
        const auto agrees = [&](Column column) {
          return tags.tag(candidates[at], column) == tags.tag(best, column);
        };
        if (agrees(kUpos) && agrees(kXpos)) share += scores[at];
      }
      confidences[slots[i]] *= std::min(share, 1.0f);
    }
  });
}

void Decoder::refine(Block& block, Slot slot, std::vector<Likely>& distribution) {
  Slots word;
  word.add_if(true, slot);
  head_->prepare(block, word);
  for (const auto [first, probability] : std::exchange(distribution, {})) {
    const Pair pair = pairs_.of(first);
    const auto& candidates = pairs_.analyses(pair);
    if (const Analysis settled = settled_analysis(block, slot, pair); settled != kOpen) {
      distribution.push_back({settled, probability});
      continue;
    }
    head_->run_hidden(block, &slot, &pair, 1);
    float* shares = allowed_scores(block, 0, slot, pair);
    softmax(shares, candidates.size());
    for (size_t at = 0; at < candidates.size(); ++at) {
      if (shares[at] > 0) distribution.push_back({candidates[at], probability * shares[at]});
    }
  }
}

}  // namespace hinshi
