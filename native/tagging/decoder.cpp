#include "tagging/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#if defined(_MSC_VER)
#include <intrin.h>
#endif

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

constexpr size_t kMaskBits = 64;

// Calls `visit` with `first` plus the number of each bit that is set.
template <class Visit>
void for_each_bit(uint64_t bits, size_t first, Visit visit) {
  for (; bits; bits &= bits - 1) {
#if defined(_MSC_VER)
    unsigned long lowest;
    _BitScanForward64(&lowest, bits);
#else
    const int lowest = __builtin_ctzll(bits);
#endif
    visit(first + lowest);
  }
}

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

Decoder::Decoder(const Network& network, const Cascade& cascade, const Lexicon& lexicon)
    : network_(network),
      head_(cascade.head),
      pairs_(network.pairs),
      lexicon_(lexicon),
      pairs_of_constraints_(lexicon.allowed.size()),
      mask_count_((pairs_.class_count(kXpos) + kMaskBits - 1) / kMaskBits),
      xpos_masks_(pairs_.class_count(kUpos) * mask_count_) {
  for (Pair pair = 0; pair < pairs_.size(); ++pair) {
    places_.push_back({static_cast<uint16_t>(pairs_.score_place(pair, kUpos)),
                       static_cast<uint16_t>(pairs_.score_place(pair, kXpos))});
    const size_t upos = pairs_.class_of(pair, kUpos), xpos = pairs_.class_of(pair, kXpos);
    xpos_masks_[upos * mask_count_ + xpos / kMaskBits] |= uint64_t{1} << xpos % kMaskBits;
  }
  for (const Cascade::Step& step : cascade.steps) {
    const float unit = network.score_gain * step.temperature;
    scales_.push_back({static_cast<int32_t>(std::min(kNegligible * unit, 1e6f)) + 1,
                       static_cast<int64_t>(kStepsInUnit * 65536.0 / unit) + 1});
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

template <class Visit>
void Decoder::for_each_rival(const Block& block, Slot slot, Visit visit) {
  const int16_t* scores = block.scores[slot];
  const Scale scale = scales_[block.last_stages[slot]];
  const int32_t top = score_of(scores, block.pairs[slot]);
  const auto weight_of = [&](int32_t score) {
    return kDecay[std::min<size_t>((top - score) * scale.steps >> 16, kDecay.size() - 1)];
  };
  if (const uint32_t constraint = block.header(slot).constraint) {
    for (const Pair pair : allowed_pairs(constraint))
      visit(pair, weight_of(score_of(scores, pair)));
    return;
  }

  // A class counts only if it could make a pair that does, with the best of the other column.
  const size_t upos_count = pairs_.class_count(kUpos), xpos_count = pairs_.class_count(kXpos);
  const int16_t* xpos_scores = scores + upos_count;
  const auto rivals = [&](const int16_t* column, size_t count, int32_t best_of_other) {
    const int32_t floor = std::clamp(top - scale.cutoff - best_of_other, INT16_MIN, INT16_MAX);
    return block.kernels.at_least(column, std::min(count, kMaskBits), static_cast<int16_t>(floor));
  };
  const Ranking best = block.rankings[slot];
  for (size_t first_upos = 0; first_upos < upos_count; first_upos += kMaskBits) {
    const uint64_t upos_bits =
        rivals(scores + first_upos, upos_count - first_upos, xpos_scores[best.xpos]);
    for (size_t first_xpos = 0; first_xpos < xpos_count; first_xpos += kMaskBits) {
      const uint64_t xpos_bits =
          rivals(xpos_scores + first_xpos, xpos_count - first_xpos, scores[best.upos]);
      for_each_bit(upos_bits, first_upos, [&](size_t upos) {
        const uint64_t paired = xpos_masks_[upos * mask_count_ + first_xpos / kMaskBits];
        for_each_bit(xpos_bits & paired, first_xpos, [&](size_t xpos) {
          visit(pairs_.of(upos, xpos), weight_of(scores[upos] + xpos_scores[xpos]));
        });
      });
    }
  }
}

void Decoder::write_confidences(Block& block, float* confidences) {
  Slots uncertain;
  for (const Slot slot : block.words) {
    const Ranking best = block.rankings[slot];
    const size_t step = block.last_stages[slot];
    // The margin says nothing if the best classes are no pair, or are not allowed.
    const bool has_best = (block.pairs[slot] == pairs_.of(best.upos, best.xpos));
    uncertain.add_if(!has_best | (best.margin <= certain_margin(step)), slot);
    confidences[slot] = 1;
  }
  for (const Slot slot : uncertain) {
    float total = 0;
    for_each_rival(block, slot, [&](Pair, float weight) { total += weight; });
    confidences[slot] = 1 / total;
  }
}

std::vector<Likely> Decoder::distribution(Block& block, Slot slot) {
  std::vector<Likely> distribution;
  float total = 0;
  for_each_rival(block, slot, [&](Pair pair, float weight) {
    total += weight;
    if (weight > 0) distribution.push_back({pairs_.first_analysis(pair), weight});
  });
  for (Likely& likely : distribution) likely.probability /= total;
  return distribution;
}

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
