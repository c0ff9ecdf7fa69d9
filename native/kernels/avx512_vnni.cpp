// The kernels for x86-64 CPUs with AVX-512 and its dot-product instructions (VNNI).
#ifdef HINSHI_X86

#include "kernels/x86.hpp"

namespace hinshi {
namespace {

// plain_floats.hpp says what each member does.
struct Floats {
  static Floats load(const float* values) { return {_mm512_loadu_ps(values)}; }
  static Floats load(const int16_t* values) { return of(_mm512_cvtepi16_epi32(load_256(values))); }
  static Floats load(const int8_t* values) { return of(_mm512_cvtepi8_epi32(load_128(values))); }
  static Floats of(__m512i integers) { return {_mm512_cvtepi32_ps(integers)}; }
  static Floats broadcast(float value) { return {_mm512_set1_ps(value)}; }

  void store(float* values) const { _mm512_storeu_ps(values, lanes); }
  void store_bytes(void* to) const {
    store_128(to, _mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(lanes)));
  }
  void add_to_shorts(int16_t* sums) const {
    add_shorts(_mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(lanes)), sums);
  }

  Floats sqrt() const { return {_mm512_sqrt_ps(lanes)}; }
  float sum() const {
    return horizontal_sum(_mm512_castps512_ps256(lanes), _mm512_extractf32x8_ps(lanes, 1));
  }
  float max() const {
    return horizontal_max(_mm512_castps512_ps256(lanes), _mm512_extractf32x8_ps(lanes, 1));
  }

  __m512 lanes;
};

inline Floats operator+(Floats a, Floats b) { return {_mm512_add_ps(a.lanes, b.lanes)}; }
inline Floats operator-(Floats a, Floats b) { return {_mm512_sub_ps(a.lanes, b.lanes)}; }
inline Floats operator*(Floats a, Floats b) { return {_mm512_mul_ps(a.lanes, b.lanes)}; }
inline Floats operator/(Floats a, Floats b) { return {_mm512_div_ps(a.lanes, b.lanes)}; }
inline Floats max_of(Floats a, Floats b) { return {_mm512_max_ps(a.lanes, b.lanes)}; }
inline Floats min_of(Floats a, Floats b) { return {_mm512_min_ps(a.lanes, b.lanes)}; }

// With the intrinsic, GCC copies every sum to another register and back at each step.
inline void add_products(__m512i& sum, __m512i codes, __m512i weights) {
#if defined(__GNUC__) && defined(__AVX512VNNI__)
  asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(codes), "v"(weights));
#else
  sum = _mm512_dpbusd_epi32(sum, codes, weights);
#endif
}

// Computes kVectors vectors of outputs for kRows rows of inputs, with all sums in registers.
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
      const __m512i step_codes = _mm512_set1_epi32(load_step(codes + row * stride + step * kStep));
      HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
        add_products(sums[row][i], step_codes, vectors[i]);
      }
    }
  }
  HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
    const size_t index = output + i * kLanes;
    const Floats scales = Floats::load(matrix.scales + index);
    const Floats biases = Floats::load(matrix.biases + index);
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      (Floats::of(sums[row][i]) * scales + biases).store(out.data + row * out.stride + index);
    }
  }
}

// Computes kVectors vectors of outputs for all rows.
template <size_t kVectors>
void multiply_part(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in, size_t count,
                   Rows<float> out) {
  for (size_t row = 0; row < count; row += kTile) {
    const uint8_t* codes = in.data + row * in.stride;
    const Rows<float> tile_out{out.data + row * out.stride, out.stride};
    if (row + 1 == count) {
      multiply_tile<1, kVectors>(matrix, output, codes, in.stride, tile_out);
    } else {
      multiply_tile<kTile, kVectors>(matrix, output, codes, in.stride, tile_out);
    }
  }
}

// Takes four vectors of outputs at a time, and up to five at the end, so that one is not left
// alone.
void multiply(const PackedMatrix& packed, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  const PackedMatrix matrix = packed;  // A local copy can stay in registers: no store aliases it.
  size_t output = 0;
  for (; output + 5 * kLanes < matrix.outputs; output += 4 * kLanes) {
    multiply_part<4>(matrix, output, in, count, out);
  }
  constexpr decltype(&multiply_part<1>) kLastParts[] = {
      multiply_part<1>, multiply_part<2>, multiply_part<3>, multiply_part<4>, multiply_part<5>};
  kLastParts[(matrix.outputs - output - 1) / kLanes](matrix, output, in, count, out);
}

// Sums the softmax weights of 16 pairs at a time. The scores and both tables of weights fit in
// registers, so each lookup is a permutation.
uint32_t sum_weights(const PairWeights& weights, const int16_t* scores, int32_t best_score) {
  constexpr size_t kScoresInVector = 32;
  __m512i table[PairWeights::kMaxScores / kScoresInVector];
  for (size_t i = 0; i < PairWeights::kMaxScores / kScoresInVector; ++i) {
    table[i] = _mm512_loadu_si512(scores + kScoresInVector * i);
  }
  const __m512 coarse_low = _mm512_loadu_ps(weights.coarse);
  const __m512 coarse_high = _mm512_loadu_ps(weights.coarse + kLanes);
  const __m512 fine = _mm512_loadu_ps(weights.fine);
  __m512i total = _mm512_setzero_si512();
  for (size_t first = 0; first < weights.pair_count; first += kLanes) {
    // Look up the UPOS score and the XPOS score of each pair, and add them.
    const __m512i indexes = _mm512_loadu_si512(weights.score_indexes + 2 * first);
    const __m512i class_scores = _mm512_mask_blend_epi16(
        _mm512_cmpge_epi16_mask(indexes, _mm512_set1_epi16(2 * kScoresInVector)),
        _mm512_permutex2var_epi16(table[0], indexes, table[1]),
        _mm512_permutex2var_epi16(table[2], indexes, table[3]));
    const __m512i pair_scores = _mm512_madd_epi16(class_scores, _mm512_set1_epi16(1));

    // Turn the gaps below the best score into steps, and look up their weights.
    const __m512i gaps = _mm512_sub_epi32(_mm512_set1_epi32(best_score), pair_scores);
    const __m512i bounded = _mm512_min_epu32(gaps, _mm512_set1_epi32(weights.cutoff));
    const __m512i steps = _mm512_srli_epi32(
        _mm512_mullo_epi32(bounded, _mm512_set1_epi32(weights.rate)), PairWeights::kRateBits);
    const __m512 values =
        _mm512_mul_ps(_mm512_permutex2var_ps(coarse_low, _mm512_srli_epi32(steps, 4), coarse_high),
                      _mm512_permutexvar_ps(steps, fine));

    const __mmask16 is_pair = (1u << min_of(weights.pair_count - first, kLanes)) - 1;
    const __mmask16 has_weight = _mm512_cmpgt_epi32_mask(_mm512_set1_epi32(kWeightSteps), steps);
    total = _mm512_mask_add_epi32(total, is_pair & has_weight, total, _mm512_cvtps_epi32(values));
  }
  const __m256i halves =
      _mm256_add_epi32(_mm512_castsi512_si256(total), _mm512_extracti64x4_epi64(total, 1));
  return horizontal_sum(
      _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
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
