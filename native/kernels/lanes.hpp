// The integer kernels, which kernels.hpp describes, as plain loops that the compiler vectorizes.
//
// Each CPU's source file compiles its own copy of this header, with its own instruction set. So
// everything here has internal linkage, and uses no inline function of the standard library, such
// as `std::max`. Otherwise the linker might keep the AVX-512 copy of a function for all callers.
#pragma once

#include <string.h>

#include "kernels/kernels.hpp"

// GCC would unroll a short loop first, and then fail to vectorize it.
#if defined(__GNUC__) && !defined(__clang__)
#define HINSHI_EACH_LANE _Pragma("GCC unroll 1") for (size_t lane = 0; lane < kLanes; ++lane)
#else
#define HINSHI_EACH_LANE for (size_t lane = 0; lane < kLanes; ++lane)
#endif

#if defined(__GNUC__)
#define HINSHI_UNROLLED _Pragma("GCC unroll 8")
#else
#define HINSHI_UNROLLED
#endif

namespace hinshi {
namespace {

template <class T>
T max_of(T a, T b) {
  return a > b ? a : b;
}

template <class T>
T min_of(T a, T b) {
  return a < b ? a : b;
}

// Rounds to the nearest integer, with ties to even.
inline int32_t round_to_int(float value) {
  // Floats of this size have no bits for a fraction, so the addition rounds.
  constexpr float kNoFraction = 3 << 22;
  return static_cast<int32_t>(value + kNoFraction - kNoFraction);
}

// Limits the value to a range, and rounds it. NaN becomes `min_value`.
inline int32_t round_clamped(float value, float min_value, float max_value) {
  return round_to_int(min_of(max_of(value, min_value), max_value));
}

// Returns a mask with ones in the first `count` lanes, and zeros in the rest.
template <class Floats>
Floats first_lanes(size_t count) {
  static constexpr float kEdge[2 * kLanes] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return Floats::load(kEdge + kLanes - count);
}

// Returns the address of the multiplier for one position of a window. The row's values follow it.
inline const int16_t* multiplier_of(const WindowRows& window, const uint8_t* record,
                                    size_t position) {
  return reinterpret_cast<const int16_t*>(record + window.offset + position * window.stride);
}

inline void add_row(const int8_t* __restrict row, int16_t multiplier, size_t width,
                    int16_t* __restrict sums) {
  for (size_t index = 0; index < width; index += kLanes) {
    HINSHI_EACH_LANE sums[index + lane] += static_cast<int16_t>(row[index + lane] * multiplier);
  }
}

inline void sum_window(const WindowRows& window, const uint8_t* const* records, int16_t* sums) {
  memcpy(sums, window.bias, window.width * sizeof(int16_t));
  records -= window.radius;
  for (size_t position = 0; position <= 2 * window.radius; ++position) {
    const int16_t* multiplier = multiplier_of(window, records[position], position);
    add_row(reinterpret_cast<const int8_t*>(multiplier + 1), *multiplier, window.width, sums);
  }
}

inline void match_keys(GateRows rows, const uint8_t* const* records, size_t count, int32_t* sums) {
  for (size_t i = 0; i < count; ++i) {
    const auto* query = reinterpret_cast<const int8_t*>(records[i] + rows.query_offset);
    const uint8_t* const* window = records + i - kGateRadius;
    int32_t sum = 0;
    for (size_t key = 0; key < 2 * kGateRadius; ++key) {
      const size_t neighbour = key < kGateRadius ? key : key + 1;  // Skip the word itself.
      const uint8_t* keys = window[neighbour] + rows.keys_offset;
      for (size_t index = key * kKeyWidth; index < (key + 1) * kKeyWidth; ++index) {
        sum += query[index] * keys[index];
      }
    }
    sums[i] = sum;
  }
}

inline uint64_t mask_at_least(const int16_t* scores, size_t count, int16_t floor) {
  uint64_t bits = 0;
  for (size_t index = 0; index < count; index += kLanes) {
    static constexpr uint16_t kBits[kLanes] = {1,   2,   4,    8,    16,   32,   64,    128,
                                               256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint16_t lane_bits = 0;
    HINSHI_EACH_LANE lane_bits |= scores[index + lane] >= floor ? kBits[lane] : 0;
    bits |= uint64_t{lane_bits} << index;
  }
  return bits & (UINT64_MAX >> (64 - count));
}

struct BestTag {
  size_t tag;
  int32_t margin;
};

// Finds the first of the highest scores, and its lead over the next highest.
inline BestTag find_best(const int16_t* scores, size_t count) {
  int16_t best = INT16_MIN;
  int16_t second = INT16_MIN;
  size_t tag = 0;
  for (size_t index = 0; index < count; ++index) {
    second = max_of(second, min_of(best, scores[index]));
    tag = scores[index] > best ? index : tag;
    best = max_of(best, scores[index]);
  }
  return {tag, best - second};
}

template <BestTag (*find)(const int16_t*, size_t)>
Ranking rank(const int16_t* scores, size_t upos_count, size_t xpos_count) {
  const BestTag upos = find(scores, upos_count);
  const BestTag xpos = find(scores + upos_count, xpos_count);
  return {static_cast<uint16_t>(upos.tag), static_cast<uint16_t>(xpos.tag),
          min_of(upos.margin, xpos.margin)};
}

}  // namespace
}  // namespace hinshi
