#include "tagging/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hinshi {
namespace {

// What is less likely than the best by e to this power counts as impossible.
constexpr int kNegligible = 8;
constexpr int kStepsInUnit = 64;

// A table gives the same bits everywhere, which the C library's `exp` does not.
constexpr auto kDecay = [] {
  std::array<float, kNegligible * kStepsInUnit + 1> decay{};
  double value = 1;
  for (float& cell : decay) {
    cell = static_cast<float>(value);
    value *= 0.9844964370054085;  // exp(-1 / kStepsInUnit)
  }
  decay.back() = 0;
  return decay;
}();

// Turns scores into probabilities.
void softmax(float* scores, size_t count) {
  const float top = *std::max_element(scores, scores + count);
  float total = 0;
  for (size_t at = 0; at < count; ++at) {
    const float gap = top - scores[at];  // NaN, in a damaged model
    total += scores[at] = gap >= 0 && gap < kNegligible ? kDecay[size_t(gap * kStepsInUnit)] : 0;
  }
  for (size_t at = 0; at < count; ++at) scores[at] /= std::max(total, 1.0f);
}

}  // namespace

Decoder::Decoder(const Network& network, const Lexicon& lexicon)
    : network_(network),
      pairs_(network.pairs),
      lexicon_(lexicon),
      pairs_of_upos_(pairs_.class_count(kUpos)),
      pairs_of_constraints_(lexicon.allowed.size()),
      rivals_(pairs_of_upos_.size()) {
  for (Pair pair = 0; pair < pairs_.size(); ++pair) {
    places_.push_back({static_cast<uint16_t>(pairs_.score_place(pair, kUpos)),
                       static_cast<uint16_t>(pairs_.score_place(pair, kXpos))});
    pairs_of_upos_[pairs_.class_of(pair, kUpos)].push_back(pair);
  }
}

const std::vector<Pair>& Decoder::allowed_pairs(uint32_t constraint) {
  std::vector<Pair>& allowed = pairs_of_constraints_[constraint];
  if (!allowed.empty()) return allowed;
  for (const Analysis analysis : lexicon_.allowed[constraint])
    allowed.push_back(pairs_.of(analysis));
  std::sort(allowed.begin(), allowed.end());
  allowed.erase(std::unique(allowed.begin(), allowed.end()), allowed.end());
  return allowed;
}

Pair Decoder::search(Block& block, Slot slot) {
  const int16_t* scores = block.scores[slot];
  const std::vector<Pair>& allowed = allowed_pairs(block.header(slot).constraint);
  return *std::max_element(allowed.begin(), allowed.end(), [&](Pair a, Pair b) {
    return score_of(scores, a) < score_of(scores, b);
  });
}

float Decoder::confidence(Block& block, Slot slot, std::vector<Likely>* distribution) {
  const int16_t* scores = block.scores[slot];
  const float unit = network_.score_gain * network_.cascade[block.last_stages[slot]].temperature;
  const auto cutoff = static_cast<int32_t>(std::min(kNegligible * unit, 1e6f)) + 1;
  const Ranking best = block.rankings[slot];
  if (!distribution && best.margin > cutoff &&
      block.pairs[slot] == pairs_.of(best.upos, best.xpos)) {
    return 1;  // Every other pair is negligible.
  }
  const int64_t steps = static_cast<int64_t>(kStepsInUnit * 65536.0 / unit) + 1;
  const int32_t top = score_of(scores, block.pairs[slot]);

  const auto weight_of = [&](Pair pair) {
    const int64_t place = (top - score_of(scores, pair)) * steps >> 16;
    return kDecay[std::min<size_t>(place, kDecay.size() - 1)];
  };
  float total = 0;
  const auto add = [&](const std::vector<Pair>& pairs) {
    for (const Pair pair : pairs) total += weight_of(pair);
    if (!distribution) return;
    for (const Pair pair : pairs) {
      if (const float weight = weight_of(pair); weight > 0)
        distribution->push_back({pairs_.first_analysis(pair), weight});
    }
  };
  if (const uint32_t constraint = block.header(slot).constraint) {
    add(allowed_pairs(constraint));
  } else {
    // Only a UPOS with this score could make a pair that counts, even with the best XPOS.
    const size_t upos_count = pairs_of_upos_.size();
    const int32_t floor = top - cutoff - scores[upos_count + best.xpos];
    size_t count = 0;
    for (size_t upos = 0; upos < upos_count; ++upos) {
      rivals_[count] = static_cast<uint16_t>(upos);
      count += scores[upos] >= floor;
    }
    for (size_t i = 0; i < count; ++i) add(pairs_of_upos_[rivals_[i]]);
  }
  if (distribution) {
    for (Likely& likely : *distribution) likely.probability /= total;
  }
  return 1 / total;
}

float* Decoder::allowed_scores(Block& block, size_t row, Slot slot, Pair pair) const {
  float* scores = network_.head->score(block, row, pair);
  if (const uint32_t constraint = block.header(slot).constraint) {
    const auto& analyses = pairs_.analyses(pair);
    for (size_t at = 0; at < analyses.size(); ++at) {
      if (!lexicon_.allows(constraint, analyses[at])) scores[at] = -INFINITY;
    }
  }
  return scores;
}

Analysis Decoder::settled_analysis(Block& block, Slot slot, Pair pair) const {
  const Analysis analysis = block.readings(slot).settled_analysis(pair, network_.settled);
  const uint32_t constraint = block.header(slot).constraint;
  return constraint && !lexicon_.allows(constraint, analysis) ? kOpen : analysis;
}

void Decoder::choose_analyses(Block& block, const Slots& words, Analysis* analyses,
                              float* confidences) {
  const TagSet& tags = network_.tags;
  Slots open;
  for (const Slot slot : words) {
    analyses[slot] = settled_analysis(block, slot, block.pairs[slot]);
    open.add_if(analyses[slot] == kOpen, slot);
  }
  network_.head->prepare(block, open);
  in_parts(open, [&](const Slot* slots, size_t count) {
    Pair pairs[kScratchRows];
    for (size_t i = 0; i < count; ++i) pairs[i] = block.pairs[slots[i]];
    network_.head->run_hidden(block, slots, pairs, count);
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
  network_.head->prepare(block, word);
  for (const auto [first, probability] : std::exchange(distribution, {})) {
    const Pair pair = pairs_.of(first);
    const auto& candidates = pairs_.analyses(pair);
    if (const Analysis settled = settled_analysis(block, slot, pair); settled != kOpen) {
      distribution.push_back({settled, probability});
      continue;
    }
    network_.head->run_hidden(block, &slot, &pair, 1);
    float* shares = allowed_scores(block, 0, slot, pair);
    softmax(shares, candidates.size());
    for (size_t at = 0; at < candidates.size(); ++at) {
      if (shares[at] > 0) distribution.push_back({candidates[at], probability * shares[at]});
    }
  }
}

}  // namespace hinshi
