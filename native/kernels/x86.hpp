// The kernels that both x86 sets share, where the compiler's own vector code is slow.
#pragma once

#include <immintrin.h>

#include "kernels/lanes.hpp"

#if defined(__GNUC__)
#define HINSHI_UNROLLED _Pragma("GCC unroll 8")
#else
#define HINSHI_UNROLLED
#endif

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
    const uint8_t* record = records[place];
    const uint8_t* row = record + window.rows_at + place * window.width + at;
    const __m256i multiplier =
        _mm256_set1_epi16(reinterpret_cast<const int16_t*>(record + window.multipliers_at)[place]);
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

inline void match_keys_x86(SupportRows rows, const uint8_t* const* records, size_t count,
                           int32_t* sums) {
  static_assert(kSupportRadius == 2 && kKeyWidth == 8);
  for (size_t i = 0; i < count; ++i) {
    const auto match_side = [&](const uint8_t* const* two, size_t at) {
      const __m128i keys = _mm_blend_epi32(load_128(two[0] + rows.keys_at + at),
                                           load_128(two[1] + rows.keys_at + at), 0b1100);
      const __m128i query = load_128(records[i] + rows.query_at + at);
      return _mm_madd_epi16(_mm_maddubs_epi16(keys, query), _mm_set1_epi16(1));
    };
    __m128i sum = _mm_add_epi32(match_side(records + i - 2, 0), match_side(records + i + 1, 16));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    sums[i] = _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1)));
  }
}

// x86 can find the least unsigned lane, so scores are turned into distances from the top.
inline Lead find_lead_x86(const int16_t* scores, size_t count) {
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

// kLanes floats, with the same rounding as the plain loops.
struct Floats {
  __m256 low, high;
};

inline Floats load_floats(const float* values) {
  return {_mm256_loadu_ps(values), _mm256_loadu_ps(values + kLanes / 2)};
}

inline Floats load_floats(const int16_t* values) {
  return {_mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(load_128(values))),
          _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(load_128(values + kLanes / 2)))};
}

inline Floats operator+(Floats a, Floats b) {
  return {_mm256_add_ps(a.low, b.low), _mm256_add_ps(a.high, b.high)};
}

inline Floats operator*(Floats a, Floats b) {
  return {_mm256_mul_ps(a.low, b.low), _mm256_mul_ps(a.high, b.high)};
}

inline Floats larger(Floats a, Floats b) {
  return {_mm256_max_ps(a.low, b.low), _mm256_max_ps(a.high, b.high)};
}

inline Floats all_lanes(float value) { return {_mm256_set1_ps(value), _mm256_set1_ps(value)}; }

struct Shorts {
  __m128i low, high;
};

// `nearest(value, INT16_MIN, most)`. Packing sets the lower bound.
inline Shorts nearest_shorts(Floats values, float most) {
  const auto whole = [most](__m256 half) {
    const __m256i wide = _mm256_cvtps_epi32(_mm256_min_ps(_mm256_set1_ps(most), half));
    return _mm_packs_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
  };
  return {whole(values.low), whole(values.high)};
}

inline void store_128(void* address, __m128i value) {
  _mm_storeu_si128(static_cast<__m128i*>(address), value);
}

inline Floats largest(const float* values, size_t units, size_t group) {
  Floats top = load_floats(values);
  for (size_t member = 1; member < group; ++member) top = larger(top, load_floats(values += units));
  return top;
}

inline Floats largest(const int16_t* values, size_t units, size_t group) {
  __m256i top = load_256(values);
  for (size_t member = 1; member < group; ++member) {
    top = _mm256_max_epi16(top, load_256(values += units));
  }
  return {_mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm256_castsi256_si128(top))),
          _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm256_extracti128_si256(top, 1)))};
}

template <class T>
Floats length(const T* values, size_t units, size_t group) {
  Floats sum = load_floats(values) * load_floats(values);
  for (size_t member = 1; member < group; ++member) {
    const Floats next = load_floats(values += units);
    sum = sum + next * next;
  }
  return {_mm256_sqrt_ps(sum.low), _mm256_sqrt_ps(sum.high)};
}

template <class T>
void pool_x86(const Pooling& pooling, Rows<const T> in, size_t count, Rows<uint8_t> out) {
  const auto [is_l2, units, group, gains, offsets] = pooling;
  for (size_t unit = 0; unit < units; unit += kLanes) {
    const Floats gain = load_floats(gains + unit), offset = load_floats(offsets + unit);
    for (size_t row = 0; row < count; ++row) {
      const T* values = in.data + row * in.stride + unit;
      const Floats pooled = is_l2 ? length(values, units, group) : largest(values, units, group);
      const Shorts codes = nearest_shorts(pooled * gain + offset, kTopCode);
      store_128(out.data + row * out.stride + unit, _mm_packus_epi16(codes.low, codes.high));
    }
  }
}

inline void add_floats_x86(const float* values, size_t width, int16_t* sums) {
  for (size_t at = 0; at < width; at += kLanes) {
    const Shorts whole = nearest_shorts(load_floats(values + at), INT16_MAX);
    store_128(sums + at, _mm_add_epi16(load_128(sums + at), whole.low));
    store_128(sums + at + kLanes / 2, _mm_add_epi16(load_128(sums + at + kLanes / 2), whole.high));
  }
}

inline void add_scaled_x86(const int8_t* row, float scale, size_t width, float* values) {
  size_t at = 0;
  for (; at + 8 <= width; at += 8) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(row + at));
    const __m256 scaled =
        _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(bytes)), _mm256_set1_ps(scale));
    _mm256_storeu_ps(values + at, _mm256_add_ps(_mm256_loadu_ps(values + at), scaled));
  }
  if (at < width) add_scaled(row + at, scale, width - at, values + at);
}

inline int16_t quantise_x86(const float* values, size_t width, int8_t* row) {
  const __m256i magnitude = _mm256_set1_epi32(INT32_MAX),
                lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  const size_t whole = width / 8 * 8;
  const __m256i rest =
      _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(width - whole)), lanes);
  __m256i tops = _mm256_and_si256(_mm256_and_si256(load_256(values + whole), magnitude), rest);
  for (size_t at = 0; at < whole; at += 8) {
    tops = _mm256_max_epi32(tops, _mm256_and_si256(load_256(values + at), magnitude));
  }
  __m128i top = _mm_max_epi32(_mm256_castsi256_si128(tops), _mm256_extracti128_si256(tops, 1));
  top = _mm_max_epi32(top, _mm_shuffle_epi32(top, 0x4E));
  top = _mm_max_epi32(top, _mm_shuffle_epi32(top, 0xB1));
  const int16_t multiplier = multiplier_for(_mm_cvtsi128_si32(top));
  const Floats gain = all_lanes(1.0f / multiplier);
  for (size_t at = 0; at < width; at += kLanes) {
    const Shorts steps = nearest_shorts(load_floats(values + at) * gain, INT8_MAX);
    store_128(row + at, _mm_packs_epi16(steps.low, steps.high));
  }
  return multiplier;
}

constexpr Kernels x86_kernels(const char* name, decltype(Kernels::multiply) multiply) {
  Kernels kernels = lane_kernels(name, multiply);
  kernels.sum_window = sum_window_x86;
  kernels.match_keys = match_keys_x86;
  kernels.pool_floats = pool_x86<float>;
  kernels.pool_sums = pool_x86<int16_t>;
  kernels.add_floats = add_floats_x86;
  kernels.add_scaled = add_scaled_x86;
  kernels.quantise = quantise_x86;
  kernels.rank = rank<find_lead_x86>;
  return kernels;
}

}  // namespace
}  // namespace hinshi
