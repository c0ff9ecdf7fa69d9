// The kernels that are plain loops over lanes, which the compiler vectorises for each CPU.
//
// Each kernel file includes its own copy, with internal linkage and no use of the standard
// library's inline functions: the linker could otherwise keep an AVX-512 copy for all callers.
#pragma once

#include <math.h>
#include <string.h>

#include "kernels/kernels.hpp"

// GCC would unroll a short loop first, and then fail to vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#define HINSHI_EACH_LANE _Pragma("GCC unroll 1") for (size_t lane = 0; lane < kLanes; ++lane)
#else
#define HINSHI_EACH_LANE for (size_t lane = 0; lane < kLanes; ++lane)
#endif

namespace hinshi {
namespace {

template <class T>
T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
T smaller(T a, T b) {
  return a < b ? a : b;
}

// The nearest whole number within the bounds, the even one of two; `least` for NaN.
inline int32_t nearest(float value, float least, float most) {
  constexpr float kNoFraction = 3 << 22;  // floats of this size are whole numbers
  return static_cast<int32_t>(smaller(larger(value, least), most) + kNoFraction - kNoFraction);
}

template <class T>
void pool(const Pooling& pooling, Rows<const T> in, size_t count, Rows<uint8_t> out) {
  const auto [is_l2, units, group, gain, offset] = pooling;
  for (size_t row = 0; row < count; ++row) {
    for (size_t unit = 0; unit < units; unit += kLanes) {
      const T* values = in.data + row * in.stride + unit;
      float pooled[kLanes];
      if (is_l2) {
        HINSHI_EACH_LANE pooled[lane] = 0;
        for (size_t member = 0; member < group; ++member, values += units) {
          HINSHI_EACH_LANE pooled[lane] += static_cast<float>(values[lane]) * values[lane];
        }
        HINSHI_EACH_LANE pooled[lane] = sqrtf(pooled[lane]);
      } else {
        HINSHI_EACH_LANE pooled[lane] = values[lane];
        for (size_t member = 1; member < group; ++member) {
          values += units;
          HINSHI_EACH_LANE pooled[lane] = larger<float>(pooled[lane], values[lane]);
        }
      }
      uint8_t codes[kLanes];
      HINSHI_EACH_LANE codes[lane] = static_cast<uint8_t>(
          nearest(pooled[lane] * gain[unit + lane] + offset[unit + lane], 0, kTopCode));
      memcpy(out.data + row * out.stride + unit, codes, kLanes);
    }
  }
}

inline void add_row(const int8_t* __restrict row, int16_t multiplier, size_t width,
                    int16_t* __restrict sums) {
  for (size_t at = 0; at < width; at += kLanes) {
    HINSHI_EACH_LANE sums[at + lane] += static_cast<int16_t>(row[at + lane] * multiplier);
  }
}

inline void sum_window(const WindowRows& window, const uint8_t* const* records, int16_t* sums) {
  memcpy(sums, window.bias, window.width * sizeof(int16_t));
  records -= window.radius;
  for (size_t place = 0; place <= 2 * window.radius; ++place) {
    const uint8_t* record = records[place];
    add_row(reinterpret_cast<const int8_t*>(record + window.rows_at + place * window.width),
            reinterpret_cast<const int16_t*>(record + window.multipliers_at)[place], window.width,
            sums);
  }
}

inline void match_keys(SupportRows rows, const uint8_t* const* records, size_t count,
                       int32_t* sums) {
  for (size_t i = 0; i < count; ++i) {
    const auto* query = reinterpret_cast<const int8_t*>(records[i] + rows.query_at);
    const uint8_t* const* window = records + i - kSupportRadius;
    int32_t sum = 0;
    for (size_t key = 0; key < 2 * kSupportRadius; ++key) {
      const uint8_t* keys = window[key + (key >= kSupportRadius)] + rows.keys_at;
      for (size_t at = key * kKeyWidth; at < (key + 1) * kKeyWidth; ++at)
        sum += query[at] * keys[at];
    }
    sums[i] = sum;
  }
}

inline void add_floats(const float* __restrict values, size_t width, int16_t* __restrict sums) {
  for (size_t at = 0; at < width; at += kLanes) {
    HINSHI_EACH_LANE sums[at + lane] +=
        static_cast<int16_t>(nearest(values[at + lane], INT16_MIN, INT16_MAX));
  }
}

inline void add_scaled(const int8_t* __restrict row, float scale, size_t width,
                       float* __restrict values) {
  for (size_t at = 0; at < width; ++at) values[at] += row[at] * scale;
}

inline int16_t multiplier_for(int32_t top_bits) {
  float top;
  memcpy(&top, &top_bits, sizeof top);
  return static_cast<int16_t>(nearest(top * (1.0f / INT8_MAX) + 0.5f, 1, INT16_MIN / INT8_MIN));
}

inline int16_t quantise(const float* __restrict values, size_t width, int8_t* __restrict row) {
  // Without their signs, floats sort as their bits do, and that maximum can be vectorised.
  int32_t top_bits = 0;
  for (size_t at = 0; at < width; ++at) {
    int32_t bits;
    memcpy(&bits, values + at, sizeof bits);
    top_bits = larger(top_bits, bits & INT32_MAX);
  }
  const int16_t multiplier = multiplier_for(top_bits);
  const float gain = 1.0f / multiplier;
  for (size_t at = 0; at < width; at += kLanes) {
    HINSHI_EACH_LANE row[at + lane] =
        static_cast<int8_t>(nearest(values[at + lane] * gain, INT8_MIN, INT8_MAX));
  }
  return multiplier;
}

struct Lead {
  size_t tag;
  int32_t margin;
};

inline Lead find_lead(const int16_t* scores, size_t count) {
  int16_t best = INT16_MIN, second = INT16_MIN;
  size_t tag = 0;
  for (size_t at = 0; at < count; ++at) {
    second = larger(second, smaller(best, scores[at]));
    tag = scores[at] > best ? at : tag;
    best = larger(best, scores[at]);
  }
  return {tag, best - second};
}

template <Lead (*lead)(const int16_t*, size_t)>
Ranking rank(const int16_t* scores, size_t upos_count, size_t xpos_count) {
  const Lead upos = lead(scores, upos_count), xpos = lead(scores + upos_count, xpos_count);
  return {static_cast<uint16_t>(upos.tag), static_cast<uint16_t>(xpos.tag),
          smaller(upos.margin, xpos.margin)};
}

constexpr Kernels lane_kernels(const char* name, decltype(Kernels::multiply) multiply) {
  return {name,    multiply,   pool<float>, pool<int16_t>, sum_window,     match_keys,
          add_row, add_floats, add_scaled,  quantise,      rank<find_lead>};
}

}  // namespace
}  // namespace hinshi
