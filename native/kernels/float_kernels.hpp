// The kernels that work in floats, written once for every CPU's `Floats`: kLanes values, with
// the same IEEE operations in the same order.
#pragma once

#include "kernels/lanes.hpp"

namespace hinshi {
namespace {

// Rounding to a whole number comes later, in the store. NaN becomes `least`.
template <class Floats>
Floats clamped(Floats values, float least, float most) {
  return smaller(larger(values, Floats::all(least)), Floats::all(most));
}

template <class Floats>
void store_codes(Floats values, Floats gain, Floats offset, uint8_t* codes) {
  clamped(values * gain + offset, 0, kTopCode).store_bytes(codes);
}

template <class Floats, class T>
void pool(const Pooling& pooling, Rows<const T> in, size_t count, Rows<uint8_t> out) {
  const auto [is_l2, units, group, gains, offsets] = pooling;
  for (size_t unit = 0; unit < units; unit += kLanes) {
    const Floats gain = Floats::load(gains + unit), offset = Floats::load(offsets + unit);
    for (size_t row = 0; row < count; ++row) {
      const T* values = in.data + row * in.stride + unit;
      Floats pooled = Floats::load(values);
      if (is_l2) {
        pooled = pooled * pooled;
        for (size_t member = 1; member < group; ++member) {
          const Floats next = Floats::load(values += units);
          pooled = pooled + next * next;
        }
        pooled = pooled.root();
      } else {
        for (size_t member = 1; member < group; ++member) {
          pooled = larger(pooled, Floats::load(values += units));
        }
      }
      store_codes(pooled, gain, offset, out.data + row * out.stride + unit);
    }
  }
}

template <class Floats>
void add_floats(const float* values, size_t width, int16_t* sums) {
  for (size_t at = 0; at < width; at += kLanes) {
    clamped(Floats::load(values + at), INT16_MIN, INT16_MAX).add_to_shorts(sums + at);
  }
}

template <class Floats>
void add_scaled(const int8_t* row, float scale, size_t width, float* values) {
  size_t at = 0;
  for (; at + kLanes <= width; at += kLanes) {
    (Floats::load(values + at) + Floats::load(row + at) * Floats::all(scale)).store(values + at);
  }
  if (at == width) return;
  const Floats rest = Floats::load(row + at) * Floats::all(scale) * first_lanes<Floats>(width - at);
  (Floats::load(values + at) + rest).store(values + at);
}

template <class Floats>
void expand(const int8_t* row, float scale, size_t width, float* values) {
  for (size_t at = 0; at < width; at += kLanes)
    (Floats::load(row + at) * Floats::all(scale)).store(values + at);
}

template <class Floats>
int16_t quantise(const float* values, size_t width, int8_t* row) {
  Floats tops = Floats::all(0);
  for (size_t at = 0; at < width; at += kLanes) {
    Floats next = Floats::load(values + at);
    if (at + kLanes > width) next = next * first_lanes<Floats>(width - at);
    tops = larger(larger(next, Floats::all(0) - next), tops);
  }
  const int32_t multiplier =
      nearest(tops.largest() * (1.0f / INT8_MAX) + 0.5f, 1, INT16_MIN / INT8_MIN);
  const Floats gain = Floats::all(1.0f / multiplier);
  for (size_t at = 0; at < width; at += kLanes) {
    clamped(Floats::load(values + at) * gain, INT8_MIN, INT8_MAX).store_bytes(row + at);
  }
  return static_cast<int16_t>(multiplier);
}

// Three passes over the rows, so that one row's sums and root need not wait for another's.
template <class Floats>
void add_and_normalise(const Pooling& codes, Rows<const float> added, size_t count, Rows<float> x,
                       Rows<uint8_t> out) {
  constexpr float kEpsilon = 1e-5f;  // as in training
  const size_t units = codes.units;
  float means[kLanes] = {}, gains[kLanes] = {};
  for (size_t row = 0; row < count; ++row) {
    float* own = x.data + row * x.stride;
    Floats sum = Floats::all(0), squares = sum;
    for (size_t at = 0; at < units; at += kLanes) {
      const Floats next =
          Floats::load(own + at) + Floats::load(added.data + row * added.stride + at);
      next.store(own + at);
      sum = sum + next;
      squares = squares + next * next;
    }
    means[row] = sum.sum();
    gains[row] = squares.sum();
  }
  const Floats share = Floats::all(1.0f / units), mean = Floats::load(means) * share;
  const Floats variance = larger(Floats::load(gains) * share - mean * mean, Floats::all(0));
  (Floats::all(1) / (variance + Floats::all(kEpsilon)).root()).store(gains);
  mean.store(means);
  for (size_t at = 0; at < units; at += kLanes) {
    const Floats gain = Floats::load(codes.gain + at), offset = Floats::load(codes.offset + at);
    for (size_t row = 0; row < count; ++row) {
      const Floats centred = Floats::load(x.data + row * x.stride + at) - Floats::all(means[row]);
      store_codes(centred * Floats::all(gains[row]), gain, offset,
                  out.data + row * out.stride + at);
    }
  }
}

// Within 0.001, and with the same bits everywhere, which the C library's `exp` does not give.
template <class Floats>
Floats sigmoid(Floats g) {
  const Floats one = Floats::all(1), y = smaller(g, Floats::all(12)) * Floats::all(-1.0f / 16);
  Floats power = one + y + y * y * Floats::all(0.5f);  // exp(y), which is squared up to exp(-g)
  for (int i = 0; i < 4; ++i) power = power * power;
  return one / (one + power);
}

template <class Floats>
void scan(const Pooling& codes, Rows<const float> sums, size_t count, Rows<uint8_t> out) {
  const size_t both = codes.units, units = both / 2;
  for (size_t forward = 0; forward < units; forward += kLanes) {
    const auto step = [&](Floats& state, size_t row, size_t at) {
      const Floats gain = Floats::load(codes.gain + at), offset = Floats::load(codes.offset + at);
      store_codes(state, gain, offset, out.data + row * out.stride + at);
      const float* own = sums.data + row * sums.stride + at;
      const Floats input = Floats::load(own + both);
      state = input + sigmoid(Floats::load(own)) * (state - input);
    };
    Floats from_left = Floats::all(0), from_right = from_left;
    for (size_t row = 0; row < count; ++row) {
      step(from_left, row, forward);
      step(from_right, count - 1 - row, units + forward);
    }
  }
}

template <class Floats>
constexpr Kernels kernels_with(const char* name, decltype(Kernels::multiply) multiply) {
  return {name,
          multiply,
          pool<Floats, float>,
          pool<Floats, int16_t>,
          add_floats<Floats>,
          add_scaled<Floats>,
          expand<Floats>,
          quantise<Floats>,
          add_and_normalise<Floats>,
          scan<Floats>,
          sum_window,
          match_keys,
          add_row,
          rank<find_best>,
          at_least,
          nullptr};
}

}  // namespace
}  // namespace hinshi
