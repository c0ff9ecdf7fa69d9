// The integer kernels that both x86 sets share, where the compiler's own vector code is slow.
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

// Keeps kVectors of sums in registers while it goes through the window.
template <size_t kVectors>
void sum_part(const WindowRows& window, const uint8_t* const* records, size_t at, int16_t* out) {
  __m256i sums[kVectors];
  for (size_t i = 0; i < kVectors; ++i) sums[i] = load_256(window.bias + at + i * kLanes);
  for (size_t place = 0; place <= 2 * window.radius; ++place) {
    const int16_t* start = place_in(window, records[place], place);
    const uint8_t* row = reinterpret_cast<const uint8_t*>(start + 1) + at;
    const __m256i multiplier = _mm256_set1_epi16(*start);
    for (size_t i = 0; i < kVectors; ++i) {
      const __m256i values = _mm256_cvtepi8_epi16(load_128(row + i * kLanes));
      sums[i] = _mm256_add_epi16(sums[i], _mm256_mullo_epi16(values, multiplier));
    }
  }
  for (size_t i = 0; i < kVectors; ++i) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + at) + i, sums[i]);
  }
}

inline void sum_window_x86(const WindowRows& window, const uint8_t* const* records, int16_t* sums) {
  records -= window.radius;
  size_t at = 0;
  for (; at + 5 * kLanes < window.width; at += 6 * kLanes) sum_part<6>(window, records, at, sums);
  switch (at < window.width ? (window.width - at + kLanes - 1) / kLanes : 0) {
    case 1:
      return sum_part<1>(window, records, at, sums);
    case 2:
      return sum_part<2>(window, records, at, sums);
    case 3:
      return sum_part<3>(window, records, at, sums);
    case 4:
      return sum_part<4>(window, records, at, sums);
    case 5:
      return sum_part<5>(window, records, at, sums);
  }
}

inline int32_t sum_of(__m128i four) {
  const __m128i two = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4E));
  return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}

inline void match_keys_x86(GateRows rows, const uint8_t* const* records, size_t count,
                           int32_t* sums) {
  static_assert(kGateRadius == 2 && kKeyWidth == 8);
  for (size_t i = 0; i < count; ++i) {
    const auto match_side = [&](const uint8_t* const* two, size_t at) {
      const __m128i keys = _mm_blend_epi32(load_128(two[0] + rows.keys_at + at),
                                           load_128(two[1] + rows.keys_at + at), 0b1100);
      const __m128i query = load_128(records[i] + rows.query_at + at);
      return _mm_madd_epi16(_mm_maddubs_epi16(keys, query), _mm_set1_epi16(1));
    };
    sums[i] =
        sum_of(_mm_add_epi32(match_side(records + i - 2, 0), match_side(records + i + 1, 16)));
  }
}

// x86 can find the least unsigned lane, so scores are turned into distances from the top.
inline Best find_best_x86(const int16_t* scores, size_t count) {
  const __m128i lanes = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7), top = _mm_set1_epi16(INT16_MAX);
  const __m128i last = _mm_set1_epi16(static_cast<int16_t>(count - 1));
  __m128i best = _mm_set1_epi16(-1), second = best, best_tags = lanes, tags = lanes;
  for (size_t at = 0; at < count; at += 8, tags = _mm_add_epi16(tags, _mm_set1_epi16(8))) {
    const __m128i distance =
        _mm_or_si128(_mm_xor_si128(load_128(scores + at), top), _mm_cmpgt_epi16(tags, last));
    const __m128i nearer = _mm_min_epu16(best, distance);
    second = _mm_min_epu16(second, _mm_max_epu16(best, distance));
    best_tags = _mm_max_epi16(best_tags, _mm_andnot_si128(_mm_cmpeq_epi16(nearer, best), tags));
    best = nearer;
  }
  const __m128i least = _mm_broadcastw_epi16(_mm_minpos_epu16(best));
  const __m128i losers = _mm_xor_si128(_mm_cmpeq_epi16(best, least), _mm_set1_epi16(-1));
  const __m128i tag = _mm_broadcastw_epi16(_mm_minpos_epu16(_mm_or_si128(best_tags, losers)));
  const __m128i others = _mm_or_si128(best, _mm_cmpeq_epi16(best_tags, tag));
  const __m128i runner_up = _mm_minpos_epu16(_mm_min_epu16(second, others));
  return {static_cast<size_t>(_mm_extract_epi16(tag, 0)),
          _mm_extract_epi16(_mm_sub_epi16(runner_up, least), 0)};
}

inline uint64_t at_least_x86(const int16_t* scores, size_t count, int16_t floor) {
  const __m256i floors = _mm256_set1_epi16(floor);
  uint64_t below = 0;
  for (size_t at = 0; at < count; at += kLanes) {
    const __m256i lanes = _mm256_cmpgt_epi16(floors, load_256(scores + at));
    const __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    below |= static_cast<uint64_t>(_mm_movemask_epi8(bytes)) << at;
  }
  return ~below & UINT64_MAX >> (64 - count);
}

inline void store_128(void* address, __m128i value) {
  _mm_storeu_si128(static_cast<__m128i*>(address), value);
}

// The last steps of a `Floats`' sum or maximum: its halves have been joined once.
template <class Join>
float folded(__m256 eight, const Join& join) {
  __m128 rest = join(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
  rest = join(rest, _mm_movehl_ps(rest, rest));
  return _mm_cvtss_f32(join(rest, _mm_movehdup_ps(rest)));
}

inline float sum_of(__m256 low, __m256 high) {
  return folded(_mm256_add_ps(low, high), [](__m128 a, __m128 b) { return _mm_add_ps(a, b); });
}

inline float largest_of(__m256 low, __m256 high) {
  return folded(_mm256_max_ps(low, high), [](__m128 a, __m128 b) { return _mm_max_ps(a, b); });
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
  kernels.at_least = at_least_x86;
  return kernels;
}

}  // namespace
}  // namespace hinshi
