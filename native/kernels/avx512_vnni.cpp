#ifdef HINSHI_X86

#include "kernels/x86.hpp"

namespace hinshi {
namespace {

// plain_floats.hpp says what each member does.
struct Floats {
  static Floats load(const float* values) { return {_mm512_loadu_ps(values)}; }
  static Floats load(const int16_t* values) { return of(_mm512_cvtepi16_epi32(load_256(values))); }
  static Floats load(const int8_t* values) { return of(_mm512_cvtepi8_epi32(load_128(values))); }
  static Floats of(__m512i whole) { return {_mm512_cvtepi32_ps(whole)}; }
  static Floats all(float value) { return {_mm512_set1_ps(value)}; }

  void store(float* values) const { _mm512_storeu_ps(values, lanes); }
  void store_bytes(void* to) const {
    store_128(to, _mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(lanes)));
  }
  void add_to_shorts(int16_t* sums) const {
    add_shorts(_mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(lanes)), sums);
  }

  Floats root() const { return {_mm512_sqrt_ps(lanes)}; }
  float sum() const {
    return sum_of(_mm512_castps512_ps256(lanes), _mm512_extractf32x8_ps(lanes, 1));
  }
  float largest() const {
    return largest_of(_mm512_castps512_ps256(lanes), _mm512_extractf32x8_ps(lanes, 1));
  }

  __m512 lanes;
};

inline Floats operator+(Floats a, Floats b) { return {_mm512_add_ps(a.lanes, b.lanes)}; }
inline Floats operator-(Floats a, Floats b) { return {_mm512_sub_ps(a.lanes, b.lanes)}; }
inline Floats operator*(Floats a, Floats b) { return {_mm512_mul_ps(a.lanes, b.lanes)}; }
inline Floats operator/(Floats a, Floats b) { return {_mm512_div_ps(a.lanes, b.lanes)}; }
inline Floats larger(Floats a, Floats b) { return {_mm512_max_ps(a.lanes, b.lanes)}; }
inline Floats smaller(Floats a, Floats b) { return {_mm512_min_ps(a.lanes, b.lanes)}; }

// With the intrinsic, GCC copies every sum to another register and back at each step.
inline void add_products(__m512i& sum, __m512i codes, __m512i weights) {
#if defined(__GNUC__) && defined(__AVX512VNNI__)
  asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(codes), "v"(weights));
#else
  sum = _mm512_dpbusd_epi32(sum, codes, weights);
#endif
}

template <size_t kRows, size_t kVectors>
inline void multiply_tile(const PackedMatrix& matrix, size_t output, const uint8_t* codes,
                          size_t stride, Rows<float> out) {
  const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
  __m512i sums[kRows][kVectors];
  HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
    HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) sums[row][i] = _mm512_setzero_si512();
  }
  for (size_t step = 0; step < matrix.steps; ++step) {
    __m512i vectors[kVectors];
    HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
      vectors[i] = _mm512_loadu_si512(weights + (i * matrix.steps + step) * kLanes * kStep);
    }
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      const __m512i four = _mm512_set1_epi32(load_step(codes + row * stride + step * kStep));
      HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
        add_products(sums[row][i], four, vectors[i]);
      }
    }
  }
  HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
    const size_t at = output + i * kLanes;
    const Floats scales = Floats::load(matrix.scales + at),
                 biases = Floats::load(matrix.biases + at);
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      (Floats::of(sums[row][i]) * scales + biases).store(out.data + row * out.stride + at);
    }
  }
}

template <size_t kVectors>
void multiply_part(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in, size_t count,
                   Rows<float> out) {
  for (size_t row = 0; row < count; row += kTile) {
    const uint8_t* codes = in.data + row * in.stride;
    const Rows<float> own{out.data + row * out.stride, out.stride};
    row + 1 == count ? multiply_tile<1, kVectors>(matrix, output, codes, in.stride, own)
                     : multiply_tile<kTile, kVectors>(matrix, output, codes, in.stride, own);
  }
}

void multiply(const PackedMatrix& packed, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  const PackedMatrix matrix = packed;  // a copy, which no store can alias
  size_t output = 0;
  for (; output + 5 * kLanes < matrix.outputs; output += 4 * kLanes) {
    multiply_part<4>(matrix, output, in, count, out);
  }
  constexpr decltype(&multiply_part<1>) kRest[] = {
      multiply_part<1>, multiply_part<2>, multiply_part<3>, multiply_part<4>, multiply_part<5>};
  kRest[(matrix.outputs - output - 1) / kLanes](matrix, output, in, count, out);
}

uint32_t sum_weights(const PairWeights& weights, const int16_t* scores, int32_t best_score) {
  __m512i table[4];
  for (size_t i = 0; i < 4; ++i) table[i] = _mm512_loadu_si512(scores + 32 * i);
  const __m512 coarse_low = _mm512_loadu_ps(weights.coarse);
  const __m512 coarse_high = _mm512_loadu_ps(weights.coarse + kLanes);
  const __m512 fine = _mm512_loadu_ps(weights.fine);
  __m512i total = _mm512_setzero_si512();
  for (size_t first = 0; first < weights.pair_count; first += kLanes) {
    const __m512i places = _mm512_loadu_si512(weights.places + 2 * first);
    const __m512i both =
        _mm512_mask_blend_epi16(_mm512_cmpge_epi16_mask(places, _mm512_set1_epi16(64)),
                                _mm512_permutex2var_epi16(table[0], places, table[1]),
                                _mm512_permutex2var_epi16(table[2], places, table[3]));
    const __m512i gaps = _mm512_sub_epi32(_mm512_set1_epi32(best_score),
                                          _mm512_madd_epi16(both, _mm512_set1_epi16(1)));
    const __m512i bounded = _mm512_min_epu32(gaps, _mm512_set1_epi32(weights.cutoff));
    const __m512i steps =
        _mm512_srli_epi32(_mm512_mullo_epi32(bounded, _mm512_set1_epi32(weights.rate)), 16);
    const __m512 values =
        _mm512_mul_ps(_mm512_permutex2var_ps(coarse_low, _mm512_srli_epi32(steps, 4), coarse_high),
                      _mm512_permutexvar_ps(steps, fine));
    const __mmask16 are_pairs = (1u << smaller(weights.pair_count - first, kLanes)) - 1;
    const __mmask16 count = _mm512_cmpgt_epi32_mask(_mm512_set1_epi32(kWeightSteps), steps);
    total = _mm512_mask_add_epi32(total, are_pairs & count, total, _mm512_cvtps_epi32(values));
  }
  const __m256i eight =
      _mm256_add_epi32(_mm512_castsi512_si256(total), _mm512_extracti64x4_epi64(total, 1));
  return sum_of(_mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1)));
}

constexpr Kernels all_kernels() {
  Kernels kernels = x86_kernels<Floats>("avx512-vnni", multiply);
  kernels.sum_weights = sum_weights;
  return kernels;
}

}  // namespace

constexpr Kernels kAvx512VnniKernels = all_kernels();

}  // namespace hinshi

#endif
