#include "tagging/pair_softmax.hpp"

#include <algorithm>

#if defined(_MSC_VER)
#include <intrin.h>
#endif

namespace hinshi {
namespace {

// A probability counts as 0 if the best one is at least exp(kMaxLogRatio) times as large.
constexpr int kMaxLogRatio = 8;
constexpr int kStepsPerUnit = kWeightSteps / kMaxLogRatio;
// The weight of the best pair. A float of this size has no bits for a fraction.
constexpr float kMaxWeight = 1 << 23;

// Tables of kMaxWeight * exp(-step / kStepsPerUnit); see PairWeights. Unlike the C library's `exp`,
// they give the same bits on every platform.
struct WeightTables {
  std::array<float, kWeightSteps / kLanes> coarse{};
  std::array<float, kLanes> fine{};
  std::array<uint32_t, kWeightSteps + 1> of_steps{};
};

constexpr WeightTables kTables = [] {
  WeightTables tables;
  double value = 1;
  for (size_t step = 0; step < kWeightSteps; ++step) {
    if (step < kLanes) tables.fine[step] = static_cast<float>(value);
    if (step % kLanes == 0) tables.coarse[step / kLanes] = static_cast<float>(value) * kMaxWeight;
    value *= 0.9844964370054085;  // exp(-1 / kStepsPerUnit)
    // Adding kMaxWeight rounds to an integer in the same way as the kernel does.
    const float product = tables.coarse[step / kLanes] * tables.fine[step % kLanes];
    const float shifted = product + kMaxWeight;
    tables.of_steps[step] = static_cast<uint32_t>(shifted - kMaxWeight);
  }
  return tables;
}();

constexpr size_t kMaskBits = 64;

// Calls `visit(first + n)` for each bit n that is set.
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

}  // namespace

void softmax(float* scores, size_t count) {
  const float max_score = *std::max_element(scores, scores + count);
  float total = 0;
  for (size_t index = 0; index < count; ++index) {
    const float gap = max_score - scores[index];
    const bool is_in_table = gap >= 0 && gap < kMaxLogRatio;  // A damaged model may give NaN.
    scores[index] = is_in_table ? kTables.of_steps[size_t(gap * kStepsPerUnit)] : 0;
    total += scores[index];
  }
  for (size_t index = 0; index < count; ++index) scores[index] /= std::max(total, kMaxWeight);
}

PairSoftmax::PairSoftmax(const Network& network, const Cascade& cascade, const Lexicon& lexicon)
    : pairs_(network.pairs),
      lexicon_(lexicon),
      score_indexes_(2 * round_up_to_lanes(pairs_.size())),
      pairs_of_constraints_(lexicon.allowed.size()),
      fits_kernel_(pairs_.score_count() <= PairWeights::kMaxScores &&
                   pairs_.size() <= PairWeights::kMaxPairs),
      mask_count_((pairs_.class_count(kXpos) + kMaskBits - 1) / kMaskBits),
      xpos_masks_(pairs_.class_count(kUpos) * mask_count_) {
  for (Pair pair = 0; pair < pairs_.size(); ++pair) {
    for (const Column column : {kUpos, kXpos}) {
      score_indexes_[2 * pair + column] = static_cast<uint16_t>(pairs_.score_index(pair, column));
    }
    const size_t upos = pairs_.class_of(pair, kUpos);
    const size_t xpos = pairs_.class_of(pair, kXpos);
    xpos_masks_[upos * mask_count_ + xpos / kMaskBits] |= uint64_t{1} << (xpos % kMaskBits);
  }
  for (const Cascade::Step& step : cascade.steps) {
    const float unit = network.score_gain * step.temperature;  // The score of a log ratio of 1.
    // These limits keep the product of a gap and the rate within 32 bits.
    constexpr double kRateScale = 1 << PairWeights::kRateBits;
    constexpr float kMaxCutoff = 1e6f;
    const double rate = std::min(kStepsPerUnit * kRateScale / unit, kWeightSteps * kRateScale);
    const float cutoff = std::min(kMaxLogRatio * unit, kMaxCutoff);
    weights_.push_back({score_indexes_.data(), pairs_.size(), kTables.coarse.data(),
                        kTables.fine.data(), static_cast<int32_t>(rate) + 1,
                        static_cast<int32_t>(cutoff) + 1});
  }
}

const std::vector<Pair>& PairSoftmax::allowed_pairs(uint32_t constraint) {
  std::vector<Pair>& allowed = pairs_of_constraints_[constraint];
  if (!allowed.empty()) return allowed;
  for (const Analysis analysis : lexicon_.allowed[constraint]) {
    allowed.push_back(pairs_.of(analysis));
  }
  std::sort(allowed.begin(), allowed.end());
  allowed.erase(std::unique(allowed.begin(), allowed.end()), allowed.end());
  return allowed;
}

Pair PairSoftmax::best_allowed_pair(const WordBlock& block, Slot slot) {
  const int16_t* scores = block.scores[slot];
  const std::vector<Pair>& allowed = allowed_pairs(block.header(slot).constraint);
  return *std::max_element(allowed.begin(), allowed.end(), [&](Pair a, Pair b) {
    return score_of(scores, a) < score_of(scores, b);
  });
}

template <class Visit>
void PairSoftmax::for_each_likely_pair(const WordBlock& block, Slot slot, Visit visit) {
  const int16_t* scores = block.scores[slot];
  const PairWeights& weights = weights_[block.last_stages[slot]];
  const int32_t best_score = score_of(scores, block.pairs[slot]);
  const auto weight_of = [&](int32_t score) {
    const uint32_t gap = std::min<uint32_t>(best_score - score, weights.cutoff);
    const size_t step = (gap * weights.rate) >> PairWeights::kRateBits;
    return kTables.of_steps[std::min(step, kWeightSteps)];
  };
  if (const uint32_t constraint = block.header(slot).constraint) {
    for (const Pair pair : allowed_pairs(constraint)) {
      visit(pair, weight_of(score_of(scores, pair)));
    }
    return;
  }

  // Skip a class that would be negligible even with the best class of the other column.
  const size_t upos_count = pairs_.class_count(kUpos);
  const size_t xpos_count = pairs_.class_count(kXpos);
  const int16_t* xpos_scores = scores + upos_count;
  const auto likely_classes = [&](const int16_t* column, size_t count, int32_t best_of_other) {
    const int32_t floor =
        std::clamp(best_score - weights.cutoff - best_of_other, INT16_MIN, INT16_MAX);
    return block.kernels.mask_at_least(column, std::min(count, kMaskBits),
                                       static_cast<int16_t>(floor));
  };
  const Ranking best = block.rankings[slot];
  for (size_t first_upos = 0; first_upos < upos_count; first_upos += kMaskBits) {
    const uint64_t upos_bits =
        likely_classes(scores + first_upos, upos_count - first_upos, xpos_scores[best.xpos]);
    for (size_t first_xpos = 0; first_xpos < xpos_count; first_xpos += kMaskBits) {
      const uint64_t xpos_bits =
          likely_classes(xpos_scores + first_xpos, xpos_count - first_xpos, scores[best.upos]);
      for_each_bit(upos_bits, first_upos, [&](size_t upos) {
        const uint64_t paired = xpos_masks_[upos * mask_count_ + first_xpos / kMaskBits];
        for_each_bit(xpos_bits & paired, first_xpos, [&](size_t xpos) {
          visit(pairs_.of(upos, xpos), weight_of(scores[upos] + xpos_scores[xpos]));
        });
      });
    }
  }
}

uint64_t PairSoftmax::total_weight(const WordBlock& block, Slot slot) {
  if (block.kernels.sum_weights && fits_kernel_ && !block.header(slot).constraint) {
    const int16_t* scores = block.scores[slot];
    return block.kernels.sum_weights(weights_[block.last_stages[slot]], scores,
                                     score_of(scores, block.pairs[slot]));
  }
  uint64_t total = 0;
  for_each_likely_pair(block, slot, [&](Pair, uint32_t weight) { total += weight; });
  return total;
}

void PairSoftmax::write_confidences(const WordBlock& block, float* confidences) {
  SlotList uncertain;
  for (const Slot slot : block.words) {
    const Ranking best = block.rankings[slot];
    // The margin says nothing if the best classes are not a pair, or the lexicon forbids them.
    const bool has_best = block.pairs[slot] == pairs_.of(best.upos, best.xpos);
    const bool is_close = best.margin <= certain_margin(block.last_stages[slot]);
    uncertain.add_if(!has_best | is_close, slot);  // `|` has no branch to mispredict.
    confidences[slot] = 1;
  }
  for (const Slot slot : uncertain) {
    confidences[slot] = kMaxWeight / static_cast<int64_t>(total_weight(block, slot));
  }
}

std::vector<ScoredAnalysis> PairSoftmax::distribution(const WordBlock& block, Slot slot) {
  std::vector<ScoredAnalysis> distribution;
  int64_t total = 0;
  for_each_likely_pair(block, slot, [&](Pair pair, uint32_t weight) {
    total += weight;
    if (weight > 0) {
      distribution.push_back({pairs_.first_analysis(pair), static_cast<float>(weight)});
    }
  });
  for (ScoredAnalysis& scored : distribution) scored.probability /= total;
  return distribution;
}

}  // namespace hinshi
