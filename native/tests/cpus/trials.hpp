// Calls each kernel with random shapes and extreme values, the same ones on every CPU.
//
// No expression may draw two random numbers, since compilers evaluate operands in different orders.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "tagging/layers.hpp"

namespace hinshi {

// An FNV-1a hash of a kernel's results.
struct Digest {
  uint64_t hash = 0xCBF29CE484222325;
  size_t bytes = 0;

  template <class T>
  void add(const T* values, size_t count) {
    const auto* data = reinterpret_cast<const uint8_t*>(values);
    for (size_t index = 0; index < count * sizeof(T); ++index, ++bytes) {
      hash = (hash ^ data[index]) * 0x100000001B3;
    }
  }
};

struct Trial {
  const Kernels& kernels;
  Digest digest = {};
  uint64_t state = 1;

  // Returns a random integer in the inclusive range, from a linear congruential generator.
  int between(int min_value, int max_value) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return min_value + static_cast<int>((state >> 33) % (max_value - min_value + 1));
  }

  // Returns random numbers, with a quarter of them at each bound, and padding for the kernels.
  template <class T>
  std::vector<T> numbers(size_t count, int min_value, int max_value, float scale = 1) {
    std::vector<T> values(round_up_to_lanes(count) + kLanes);
    for (T& value : values) {
      const int kind = between(0, 3);
      int number = kind == 0 ? min_value : max_value;
      if (kind >= 2) number = between(min_value, max_value);
      value = static_cast<T>(number * scale);
    }
    return values;
  }
};

// Returns packed weights. For half of the outputs, the sums reach the limit of 16 bits that
// kStepsInRun describes, in the positive or the negative direction.
inline std::vector<int8_t> weights_at_the_bound(Trial& trial, size_t outputs, size_t steps) {
  enum Kind { kPositive, kNegative, kSmall, kMixed };
  std::vector<int8_t> weights(outputs * steps * kStep);
  for (size_t output = 0; output < outputs; ++output) {
    const int kind = trial.between(kPositive, kMixed);
    const int min_value = kind == kPositive ? 0 : INT8_MIN;
    const int max_value = kind == kNegative ? 0 : INT8_MAX;
    int budgets[2][2];  // The weight that is left in this run, by half of a step and by sign.
    for (size_t input = 0; input < steps * kStep; ++input) {
      if (input % (kStepsInRun * kStep) == 0) {
        for (auto& half : budgets) std::fill_n(half, 2, INT16_MAX / kMaxCode);
      }
      const int wanted = trial.between(min_value, max_value) / (kind == kSmall ? 4 : 1);
      int& budget = budgets[input % kStep / 2][wanted < 0 ? 1 : 0];
      const int weight = std::clamp(wanted, -budget, budget);
      budget -= std::abs(weight);
      const size_t step = output / kLanes * steps + input / kStep;
      weights[(step * kLanes + output % kLanes) * kStep + input % kStep] = weight;
    }
  }
  return weights;
}

inline void try_multiply(Trial& trial) {
  const size_t inputs = trial.between(1, 20) * kLanes;
  const size_t outputs = trial.between(1, 10 * kLanes);
  const size_t count = trial.between(1, kScratchRows);
  const size_t stride = inputs + kLanes;
  const auto weights = weights_at_the_bound(trial, round_up_to_lanes(outputs), inputs / kStep);
  const auto scales = trial.numbers<float>(outputs, -999, 999, 1e-3f);
  const auto biases = trial.numbers<float>(outputs, -999, 999, 0.7f);
  const int min_value = trial.between(0, 1) * kMaxCode;
  const auto codes = trial.numbers<uint8_t>(kScratchRows * stride, min_value, kMaxCode);
  Scratch<float> out(outputs);
  trial.kernels.multiply({weights.data(), scales.data(), biases.data(), inputs / kStep, outputs},
                         {codes.data(), stride}, count, out);
  for (size_t row = 0; row < count; ++row) trial.digest.add(out[row], outputs);
}

template <class T, auto kPool>
void try_pool(Trial& trial) {
  const size_t units = trial.between(1, 70);
  const size_t group = trial.between(1, 8);
  const size_t count = trial.between(1, 5);
  const size_t stride = units * group;
  const bool is_l2 = trial.between(0, 1);
  const auto values = trial.numbers<T>(count * stride, INT16_MIN, INT16_MAX, 0.999f);
  const auto gains = trial.numbers<float>(units, -99, 300, 1e-5f);
  const auto offsets = trial.numbers<float>(units, -99, 99, 0.5f);
  Scratch<uint8_t> out(units);
  (trial.kernels.*kPool)({is_l2, units, group, gains.data(), offsets.data()},
                         {values.data(), stride}, count, out);
  for (size_t row = 0; row < count; ++row) trial.digest.add(out[row], units);
}

inline void try_sum_window(Trial& trial) {
  const size_t radius = trial.between(0, 4);
  const size_t width = trial.between(1, 250);
  const size_t positions = 2 * radius + 1;
  const size_t stride = (width + 3) / 2 * 2;
  const size_t size = positions * stride;
  const auto bias = trial.numbers<int16_t>(width, INT16_MIN, INT16_MAX);
  std::vector<std::vector<int16_t>> contents;
  std::vector<const uint8_t*> records;
  for (size_t position = 0; position < positions; ++position) {
    contents.push_back(trial.numbers<int16_t>(size / 2, INT16_MIN, INT16_MAX));
    records.push_back(reinterpret_cast<const uint8_t*>(contents.back().data()));
  }
  std::vector<int16_t> sums(round_up_to_lanes(width));
  trial.kernels.sum_window({0, stride, radius, width, bias.data()}, &records[radius], sums.data());
  trial.digest.add(sums.data(), width);
}

inline void try_match_keys(Trial& trial) {
  const size_t count = trial.between(1, 5);
  std::vector<std::vector<uint8_t>> contents;
  std::vector<const uint8_t*> records;
  for (size_t position = 0; position < count + 2 * kGateRadius; ++position) {
    auto record = trial.numbers<uint8_t>(2 * kGateWidth, 0, kMaxCode);
    const auto query = trial.numbers<int8_t>(kGateWidth, INT8_MIN, INT8_MAX);
    std::copy_n(query.begin(), kGateWidth, record.begin() + kGateWidth);
    records.push_back(contents.emplace_back(std::move(record)).data());
  }
  std::vector<int32_t> sums(count);
  trial.kernels.match_keys({0, kGateWidth}, &records[kGateRadius], count, sums.data());
  trial.digest.add(sums.data(), count);
}

inline void try_additions(Trial& trial) {
  const size_t width = trial.between(1, 100);
  const auto row = trial.numbers<int8_t>(width, INT8_MIN, INT8_MAX);
  auto sums = trial.numbers<int16_t>(width, INT16_MIN, INT16_MAX);
  auto values = trial.numbers<float>(width, -80000, 80000, 0.5f);
  trial.kernels.add_row(row.data(), trial.between(1, 258), width, sums.data());
  trial.kernels.add_floats(values.data(), width, sums.data());
  trial.kernels.add_scaled(row.data(), trial.between(-999, 999) * 0.1f, width, values.data());
  trial.digest.add(sums.data(), width);
  trial.digest.add(values.data(), values.size());
  trial.kernels.expand(row.data(), trial.between(-999, 999) * 0.1f, width, values.data());
  trial.digest.add(values.data(), width);
}

inline void try_quantize(Trial& trial) {
  const size_t width = trial.between(1, 100);
  const int max_value = 1 << trial.between(0, 18);
  const auto values = trial.numbers<float>(width, -trial.between(0, max_value), max_value, 0.25f);
  std::vector<int8_t> row(round_up_to_lanes(width));
  const int16_t multiplier = trial.kernels.quantize(values.data(), width, row.data());
  trial.digest.add(&multiplier, 1);
  trial.digest.add(row.data(), width);
}

inline void try_sentence_kernels(Trial& trial) {
  const size_t units = 2 * kLanes * trial.between(1, 3);
  const size_t count = trial.between(1, kLanes);
  const int max_value = 1 << trial.between(6, 14);
  const auto sums = trial.numbers<float>(2 * units * count, -max_value, max_value, 0.01f);
  auto x = trial.numbers<float>(units * count, -max_value, max_value, 0.003f);
  const auto gains = trial.numbers<float>(units, 1, 300, 0.1f);
  const auto offsets = trial.numbers<float>(units, 0, kMaxCode);
  const Pooling codes{false, units, 1, gains.data(), offsets.data()};
  Scratch<uint8_t> scanned(units);
  Scratch<uint8_t> normal(units);
  trial.kernels.scan(codes, {sums.data(), 2 * units}, count, scanned);
  trial.kernels.add_and_normalize(codes, {sums.data(), units}, count, {x.data(), units}, normal);
  for (size_t row = 0; row < count; ++row) {
    trial.digest.add(scanned[row], units);
    trial.digest.add(normal[row], units);
  }
}

inline void try_rank(Trial& trial) {
  const size_t upos = trial.between(1, 20);
  const size_t xpos = trial.between(1, 70);
  // Start with low scores, which have many ties, and raise a few.
  auto scores = trial.numbers<int16_t>(upos + xpos, INT16_MIN, trial.between(INT16_MIN, 0));
  for (int raised = trial.between(0, 8); raised > 0; --raised) {
    const size_t tag = trial.between(0, upos + xpos);
    scores[tag] = trial.between(0, INT16_MAX);
  }
  const Ranking ranking = trial.kernels.rank(scores.data(), upos, xpos);
  trial.digest.add(&ranking, 1);
}

inline void try_mask_at_least(Trial& trial) {
  const size_t count = trial.between(1, 64);
  const auto scores = trial.numbers<int16_t>(count, INT16_MIN, INT16_MAX);
  const uint64_t bits =
      trial.kernels.mask_at_least(scores.data(), count, scores[trial.between(0, count)]);
  trial.digest.add(&bits, 1);
}

inline const std::pair<const char*, void (*)(Trial&)> kKernelTrials[] = {
    {"multiply", try_multiply},
    {"pool_floats", try_pool<float, &Kernels::pool_floats>},
    {"pool_sums", try_pool<int16_t, &Kernels::pool_sums>},
    {"sum_window", try_sum_window},
    {"match_keys", try_match_keys},
    {"additions", try_additions},
    {"quantize", try_quantize},
    {"sentence", try_sentence_kernels},
    {"rank", try_rank},
    {"at_least", try_mask_at_least},
};

}  // namespace hinshi
