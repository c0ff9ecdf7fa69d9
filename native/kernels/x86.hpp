// What the AVX2 and AVX-512 kernels share. Most of it replaces those integer kernels of lanes.hpp
// for which the compiler's own vector code is slow.
#pragma once

#include <immintrin.h>

#include "kernels/float_kernels.hpp"

namespace hinshi {
namespace {

inline __m128i load_128(const void* address) {
  return _mm_loadu_si128(static_cast<const __m128i*>(address));
}

inline __m256i load_256(const void* address) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(address));
}

inline int32_t load_step(const uint8_t* codes) {
  int32_t step;
  memcpy(&step, codes, sizeof step);
  return step;
}

// Computes kVectors vectors of `sum_window`'s result, starting at `index`, with the sums in
// registers.
template <size_t kVectors>
void sum_part(const WindowRows& window, const uint8_t* const* records, size_t index, int16_t* out) {
  __m256i sums[kVectors];
  for (size_t i = 0; i < kVectors; ++i) sums[i] = load_256(window.bias + index + i * kLanes);
  for (size_t position = 0; position <= 2 * window.radius; ++position) {
    const int16_t* start = multiplier_of(window, records[position], position);
    const uint8_t* row = reinterpret_cast<const uint8_t*>(start + 1) + index;
    const __m256i multiplier = _mm256_set1_epi16(*start);
    for (size_t i = 0; i < kVectors; ++i) {
      const __m256i values = _mm256_cvtepi8_epi16(load_128(row + i * kLanes));
      sums[i] = _mm256_add_epi16(sums[i], _mm256_mullo_epi16(values, multiplier));
    }
  }
  for (size_t i = 0; i < kVectors; ++i) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + index) + i, sums[i]);
  }
}

inline void sum_window_x86(const WindowRows& window, const uint8_t* const* records, int16_t* sums) {
  records -= window.radius;
  size_t index = 0;
  for (; index + 5 * kLanes < window.width; index += 6 * kLanes) {
    sum_part<6>(window, records, index, sums);
  }
  const size_t vectors_left =
      index < window.width ? (window.width - index + kLanes - 1) / kLanes : 0;
  switch (vectors_left) {
    case 1:
      return sum_part<1>(window, records, index, sums);
    case 2:
      return sum_part<2>(window, records, index, sums);
    case 3:
      return sum_part<3>(window, records, index, sums);
    case 4:
      return sum_part<4>(window, records, index, sums);
    case 5:
      return sum_part<5>(window, records, index, sums);
  }
}

inline int32_t horizontal_sum(__m128i four) {
  const __m128i two = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4E));
  return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}

inline void match_keys_x86(GateRows rows, const uint8_t* const* records, size_t count,
                           int32_t* sums) {
  static_assert(kGateRadius == 2 && kKeyWidth == 8);
  for (size_t i = 0; i < count; ++i) {
    // Matches half of the query with the keys of two neighbours on the same side.
    const auto match_side = [&](const uint8_t* const* neighbours, size_t offset) {
      const __m128i keys =
          _mm_blend_epi32(load_128(neighbours[0] + rows.keys_offset + offset),
                          load_128(neighbours[1] + rows.keys_offset + offset), 0b1100);
      const __m128i query = load_128(records[i] + rows.query_offset + offset);
      return _mm_madd_epi16(_mm_maddubs_epi16(keys, query), _mm_set1_epi16(1));
    };
    const __m128i left = match_side(records + i - kGateRadius, 0);
    const __m128i right = match_side(records + i + 1, kGateWidth / 2);
    sums[i] = horizontal_sum(_mm_add_epi32(left, right));
  }
}

// x86 has an instruction for the minimum of unsigned lanes, and none for the maximum. So each score
// is turned into its distance below INT16_MAX, and the best tag has the smallest distance.
inline BestTag find_best_x86(const int16_t* scores, size_t count) {
  constexpr size_t kScoresInVector = 8;
  const __m128i max_score = _mm_set1_epi16(INT16_MAX);
  const __m128i max_distance = _mm_set1_epi16(-1);
  const __m128i last_tag = _mm_set1_epi16(static_cast<int16_t>(count - 1));

  // Each lane tracks the best and second best of every eighth score.
  __m128i tags = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
  __m128i best_tags = tags;
  __m128i best = max_distance;
  __m128i second = max_distance;
  for (size_t index = 0; index < count; index += kScoresInVector) {
    const __m128i is_past_end = _mm_cmpgt_epi16(tags, last_tag);
    const __m128i distance =
        _mm_or_si128(_mm_xor_si128(load_128(scores + index), max_score), is_past_end);
    const __m128i nearer = _mm_min_epu16(best, distance);
    second = _mm_min_epu16(second, _mm_max_epu16(best, distance));
    best_tags = _mm_max_epi16(best_tags, _mm_andnot_si128(_mm_cmpeq_epi16(nearer, best), tags));
    best = nearer;
    tags = _mm_add_epi16(tags, _mm_set1_epi16(kScoresInVector));
  }

  // The winner is the first tag among the lanes with the smallest distance.
  const __m128i min_distance = _mm_broadcastw_epi16(_mm_minpos_epu16(best));
  const __m128i losers = _mm_xor_si128(_mm_cmpeq_epi16(best, min_distance), _mm_set1_epi16(-1));
  const __m128i tag = _mm_broadcastw_epi16(_mm_minpos_epu16(_mm_or_si128(best_tags, losers)));
  // The runner-up is the best of another lane, or the second best of any lane.
  const __m128i others = _mm_or_si128(best, _mm_cmpeq_epi16(best_tags, tag));
  const __m128i runner_up = _mm_minpos_epu16(_mm_min_epu16(second, others));
  return {static_cast<size_t>(_mm_extract_epi16(tag, 0)),
          _mm_extract_epi16(_mm_sub_epi16(runner_up, min_distance), 0)};
}

inline uint64_t mask_at_least_x86(const int16_t* scores, size_t count, int16_t floor) {
  const __m256i floors = _mm256_set1_epi16(floor);
  uint64_t below = 0;
  for (size_t index = 0; index < count; index += kLanes) {
    const __m256i lanes = _mm256_cmpgt_epi16(floors, load_256(scores + index));
    const __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    below |= static_cast<uint64_t>(_mm_movemask_epi8(bytes)) << index;
  }
  return ~below & (UINT64_MAX >> (64 - count));
}

inline void store_128(void* address, __m128i value) {
  _mm_storeu_si128(static_cast<__m128i*>(address), value);
}

// Reduces eight lanes to one, in the same order as `Floats::reduce` in plain_floats.hpp.
template <class Combine>
float reduce(__m256 eight, const Combine& combine) {
  __m128 rest = combine(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
  rest = combine(rest, _mm_movehl_ps(rest, rest));
  return _mm_cvtss_f32(combine(rest, _mm_movehdup_ps(rest)));
}

inline float horizontal_sum(__m256 low, __m256 high) {
  return reduce(_mm256_add_ps(low, high), [](__m128 a, __m128 b) { return _mm_add_ps(a, b); });
}

inline float horizontal_max(__m256 low, __m256 high) {
  return reduce(_mm256_max_ps(low, high), [](__m128 a, __m128 b) { return _mm_max_ps(a, b); });
}

inline void add_shorts(__m256i values, int16_t* sums) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(sums), _mm256_add_epi16(load_256(sums), values));
}

template <class Floats>
constexpr Kernels x86_kernels(const char* name, decltype(Kernels::multiply) multiply) {
  Kernels kernels = kernels_with<Floats>(name, multiply);
  kernels.sum_window = sum_window_x86;
  kernels.match_keys = match_keys_x86;
  kernels.rank = rank<find_best_x86>;
  kernels.mask_at_least = mask_at_least_x86;
  return kernels;
}

}  // namespace
}  // namespace hinshi
