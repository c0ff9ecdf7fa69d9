// The integer kernels, as plain loops over lanes, which the compiler vectorises for each CPU.
//
// Each kernel file includes its own copy, with internal linkage and no use of the standard
// library's inline functions: the linker could otherwise keep an AVX-512 copy for all callers.
#pragma once

#include <string.h>

#include "kernels/kernels.hpp"

// GCC would unroll a short loop first, and then fail to vectorise it.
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
T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
T smaller(T a, T b) {
  return a < b ? a : b;
}

// The nearest whole number, the even one of two.
inline int32_t whole(float value) {
  constexpr float kNoFraction = 3 << 22;  // floats of this size are whole numbers
  return static_cast<int32_t>(value + kNoFraction - kNoFraction);
}

// The same within bounds; `least` for NaN.
inline int32_t nearest(float value, float least, float most) {
  return whole(smaller(larger(value, least), most));
}

// Ones in the first `count` lanes, and zeros in the rest.
template <class Floats>
Floats first_lanes(size_t count) {
  static constexpr float kEdge[2 * kLanes] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return Floats::load(kEdge + kLanes - count);
}

// A place's multiplier, which its row follows.
inline const int16_t* place_in(const WindowRows& window, const uint8_t* record, size_t place) {
  return reinterpret_cast<const int16_t*>(record + window.at + place * window.stride);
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
    const int16_t* multiplier = place_in(window, records[place], place);
    add_row(reinterpret_cast<const int8_t*>(multiplier + 1), *multiplier, window.width, sums);
  }
}

inline void match_keys(GateRows rows, const uint8_t* const* records, size_t count, int32_t* sums) {
  for (size_t i = 0; i < count; ++i) {
    const auto* query = reinterpret_cast<const int8_t*>(records[i] + rows.query_at);
    const uint8_t* const* window = records + i - kGateRadius;
    int32_t sum = 0;
    for (size_t key = 0; key < 2 * kGateRadius; ++key) {
      const uint8_t* keys = window[key + (key >= kGateRadius)] + rows.keys_at;
      for (size_t at = key * kKeyWidth; at < (key + 1) * kKeyWidth; ++at)
        sum += query[at] * keys[at];
    }
    sums[i] = sum;
  }
}

inline uint64_t at_least(const int16_t* scores, size_t count, int16_t floor) {
  uint64_t bits = 0;
  for (size_t at = 0; at < count; at += kLanes) {
    static constexpr uint16_t kBits[kLanes] = {1,   2,   4,    8,    16,   32,   64,    128,
                                               256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint16_t some = 0;
    HINSHI_EACH_LANE some |= scores[at + lane] >= floor ? kBits[lane] : 0;
    bits |= uint64_t{some} << at;
  }
  return bits & UINT64_MAX >> (64 - count);
}

struct Best {
  size_t tag;
  int32_t margin;
};

inline Best find_best(const int16_t* scores, size_t count) {
  int16_t best = INT16_MIN, second = INT16_MIN;
  size_t tag = 0;
  for (size_t at = 0; at < count; ++at) {
    second = larger(second, smaller(best, scores[at]));
    tag = scores[at] > best ? at : tag;
    best = larger(best, scores[at]);
  }
  return {tag, best - second};
}

template <Best (*find)(const int16_t*, size_t)>
Ranking rank(const int16_t* scores, size_t upos_count, size_t xpos_count) {
  const Best upos = find(scores, upos_count), xpos = find(scores + upos_count, xpos_count);
  return {static_cast<uint16_t>(upos.tag), static_cast<uint16_t>(xpos.tag),
          smaller(upos.margin, xpos.margin)};
}

}  // namespace
}  // namespace hinshi
