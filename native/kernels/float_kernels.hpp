// The floating-point kernels, which kernels.hpp describes. They are written once, as templates over
// `Floats`, each CPU's vector of kLanes values. Every CPU therefore does the same IEEE operations
// in the same order, and gets the same bits.
#pragma once

#include "kernels/lanes.hpp"

namespace hinshi {
namespace {

// Limits the values to a range, without rounding them. NaN becomes `min_value`.
template <class Floats>
Floats clamped(Floats values, float min_value, float max_value) {
  return min_of(max_of(values, Floats::broadcast(min_value)), Floats::broadcast(max_value));
}

template <class Floats>
void store_codes(Floats values, Floats gain, Floats offset, uint8_t* codes) {
  clamped(values * gain + offset, 0, kMaxCode).store_bytes(codes);
}

template <class Floats, class T>
void pool(const Pooling& pooling, Rows<const T> in, size_t count, Rows<uint8_t> out) {
  const auto [is_l2, units, group, gains, offsets] = pooling;
  for (size_t unit = 0; unit < units; unit += kLanes) {
    const Floats gain = Floats::load(gains + unit);
    const Floats offset = Floats::load(offsets + unit);
    for (size_t row = 0; row < count; ++row) {
      const T* values = in.data + row * in.stride + unit;
      Floats pooled = Floats::load(values);
      if (is_l2) {
        pooled = pooled * pooled;
        for (size_t member = 1; member < group; ++member) {
          values += units;
          const Floats next = Floats::load(values);
          pooled = pooled + next * next;
        }
        pooled = pooled.sqrt();
      } else {
        for (size_t member = 1; member < group; ++member) {
          values += units;
          pooled = max_of(pooled, Floats::load(values));
        }
      }
      store_codes(pooled, gain, offset, out.data + row * out.stride + unit);
    }
  }
}

template <class Floats>
void add_floats(const float* values, size_t width, int16_t* sums) {
  for (size_t index = 0; index < width; index += kLanes) {
    clamped(Floats::load(values + index), INT16_MIN, INT16_MAX).add_to_shorts(sums + index);
  }
}

template <class Floats>
void add_scaled(const int8_t* row, float scale, size_t width, float* values) {
  size_t index = 0;
  for (; index + kLanes <= width; index += kLanes) {
    (Floats::load(values + index) + Floats::load(row + index) * Floats::broadcast(scale))
        .store(values + index);
  }
  if (index == width) return;
  const Floats rest =
      Floats::load(row + index) * Floats::broadcast(scale) * first_lanes<Floats>(width - index);
  (Floats::load(values + index) + rest).store(values + index);
}

template <class Floats>
void expand(const int8_t* row, float scale, size_t width, float* values) {
  for (size_t index = 0; index < width; index += kLanes) {
    (Floats::load(row + index) * Floats::broadcast(scale)).store(values + index);
  }
}

template <class Floats>
int16_t quantize(const float* values, size_t width, int8_t* row) {
  Floats magnitudes = Floats::broadcast(0);
  for (size_t index = 0; index < width; index += kLanes) {
    Floats next = Floats::load(values + index);
    if (index + kLanes > width) next = next * first_lanes<Floats>(width - index);
    magnitudes = max_of(max_of(next, Floats::broadcast(0) - next), magnitudes);
  }
  // The multiplier is rounded up, and is small enough that its product with any int8 fits an int16.
  constexpr int kMaxMultiplier = INT16_MIN / INT8_MIN;
  const int32_t multiplier =
      round_clamped(magnitudes.max() * (1.0f / INT8_MAX) + 0.5f, 1, kMaxMultiplier);
  const Floats gain = Floats::broadcast(1.0f / multiplier);
  for (size_t index = 0; index < width; index += kLanes) {
    clamped(Floats::load(values + index) * gain, INT8_MIN, INT8_MAX).store_bytes(row + index);
  }
  return static_cast<int16_t>(multiplier);
}

// It works in three passes, so that the rows need not wait for each other, and so that one vector
// operation takes the square roots for all of them.
template <class Floats>
void add_and_normalize(const Pooling& codes, Rows<const float> added, size_t count, Rows<float> x,
                       Rows<uint8_t> out) {
  constexpr float kEpsilon = 1e-5f;  // As in training.
  const size_t units = codes.units;

  // Add the rows, and sum the values and the squares of each.
  float row_sums[kLanes] = {};
  float row_squares[kLanes] = {};
  for (size_t row = 0; row < count; ++row) {
    float* values = x.data + row * x.stride;
    Floats sum = Floats::broadcast(0);
    Floats squares = Floats::broadcast(0);
    for (size_t index = 0; index < units; index += kLanes) {
      const Floats next =
          Floats::load(values + index) + Floats::load(added.data + row * added.stride + index);
      next.store(values + index);
      sum = sum + next;
      squares = squares + next * next;
    }
    row_sums[row] = sum.sum();
    row_squares[row] = squares.sum();
  }

  // Compute the statistics, with one row in each lane.
  float means[kLanes];
  float inverse_deviations[kLanes];
  const Floats inverse_units = Floats::broadcast(1.0f / units);
  const Floats mean = Floats::load(row_sums) * inverse_units;
  const Floats variance =
      max_of(Floats::load(row_squares) * inverse_units - mean * mean, Floats::broadcast(0));
  (Floats::broadcast(1) / (variance + Floats::broadcast(kEpsilon)).sqrt())
      .store(inverse_deviations);
  mean.store(means);

  // Normalize and quantize.
  for (size_t index = 0; index < units; index += kLanes) {
    const Floats gain = Floats::load(codes.gain + index);
    const Floats offset = Floats::load(codes.offset + index);
    for (size_t row = 0; row < count; ++row) {
      const Floats centered =
          Floats::load(x.data + row * x.stride + index) - Floats::broadcast(means[row]);
      store_codes(centered * Floats::broadcast(inverse_deviations[row]), gain, offset,
                  out.data + row * out.stride + index);
    }
  }
}

// The sigmoid, to within 0.001. The C library's `exp` would give different bits on each platform,
// so exp(-g) is computed as exp(-g / 16) to the power of 16, with a short Taylor series.
template <class Floats>
Floats sigmoid(Floats g) {
  // The series is inaccurate beyond this, where the sigmoid is 1 anyway.
  constexpr float kMaxInput = 12;
  constexpr int kSquarings = 4;
  const Floats one = Floats::broadcast(1);
  const Floats y =
      min_of(g, Floats::broadcast(kMaxInput)) * Floats::broadcast(-1.0f / (1 << kSquarings));
  Floats power = one + y + y * y * Floats::broadcast(0.5f);
  for (int i = 0; i < kSquarings; ++i) power = power * power;
  return one / (one + power);
}

template <class Floats>
void scan(const Pooling& codes, Rows<const float> sums, size_t count, Rows<uint8_t> out) {
  const size_t state_count = codes.units;
  const size_t states_per_direction = state_count / 2;
  // Writes the state that reaches a word, and then updates the state with that word.
  const auto step = [&](Floats& state, size_t row, size_t unit) {
    const Floats gain = Floats::load(codes.gain + unit);
    const Floats offset = Floats::load(codes.offset + unit);
    store_codes(state, gain, offset, out.data + row * out.stride + unit);
    const float* gates = sums.data + row * sums.stride + unit;
    const Floats input = Floats::load(gates + state_count);
    state = input + sigmoid(Floats::load(gates)) * (state - input);
  };
  for (size_t unit = 0; unit < states_per_direction; unit += kLanes) {
    Floats from_left = Floats::broadcast(0);
    Floats from_right = Floats::broadcast(0);
    for (size_t row = 0; row < count; ++row) {
      step(from_left, row, unit);
      step(from_right, count - 1 - row, states_per_direction + unit);
    }
  }
}

// Returns a full set of kernels, given one CPU's `Floats` and its matrix multiplication.
template <class Floats>
constexpr Kernels kernels_with(const char* name, decltype(Kernels::multiply) multiply) {
  return {name,
          multiply,
          pool<Floats, float>,
          pool<Floats, int16_t>,
          add_floats<Floats>,
          add_scaled<Floats>,
          expand<Floats>,
          quantize<Floats>,
          add_and_normalize<Floats>,
          scan<Floats>,
          sum_window,
          match_keys,
          add_row,
          rank<find_best>,
          mask_at_least,
          /*sum_weights=*/nullptr};
}

}  // namespace
}  // namespace hinshi
