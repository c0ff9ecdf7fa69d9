// The kernels for x86-64 CPUs with AVX2.
#ifdef HINSHI_X86

#include "kernels/x86.hpp"

namespace hinshi {
namespace {

// plain_floats.hpp says what each member does.
struct Floats {
  static Floats load(const float* values) {
    return {_mm256_loadu_ps(values), _mm256_loadu_ps(values + 8)};
  }
  static Floats load(const int16_t* values) {
    return of(_mm256_cvtepi16_epi32(load_128(values)), _mm256_cvtepi16_epi32(load_128(values + 8)));
  }
  static Floats load(const int8_t* values) {
    const __m128i bytes = load_128(values);
    return of(_mm256_cvtepi8_epi32(bytes), _mm256_cvtepi8_epi32(_mm_srli_si128(bytes, 8)));
  }
  static Floats of(__m256i low, __m256i high) {
    return {_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)};
  }
  static Floats broadcast(float value) { return {_mm256_set1_ps(value), _mm256_set1_ps(value)}; }

  void store(float* values) const {
    _mm256_storeu_ps(values, low);
    _mm256_storeu_ps(values + 8, high);
  }
  __m256i shorts() const {
    const __m256i mixed = _mm256_packs_epi32(_mm256_cvtps_epi32(low), _mm256_cvtps_epi32(high));
    return _mm256_permute4x64_epi64(mixed, 0xD8);  // Packing interleaves the halves; undo that.
  }
  void store_bytes(void* to) const {
    const __m256i wide = shorts();
    store_128(to, _mm_packs_epi16(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1)));
  }
  void add_to_shorts(int16_t* sums) const { add_shorts(shorts(), sums); }

  Floats sqrt() const { return {_mm256_sqrt_ps(low), _mm256_sqrt_ps(high)}; }
  float sum() const { return horizontal_sum(low, high); }
  float max() const { return horizontal_max(low, high); }

  __m256 low;
  __m256 high;
};

#define HINSHI_BY_HALVES(function, intrinsic)                    \
  inline Floats function(Floats a, Floats b) {                   \
    return {intrinsic(a.low, b.low), intrinsic(a.high, b.high)}; \
  }
HINSHI_BY_HALVES(operator+, _mm256_add_ps)
HINSHI_BY_HALVES(operator-, _mm256_sub_ps)
HINSHI_BY_HALVES(operator*, _mm256_mul_ps)
HINSHI_BY_HALVES(operator/, _mm256_div_ps)
HINSHI_BY_HALVES(max_of, _mm256_max_ps)
HINSHI_BY_HALVES(min_of, _mm256_min_ps)

constexpr size_t kOutputsInVector = 8;

// Without this GCC reorders the additions, and spills or copies every sum at each step.
inline void keep_in_register([[maybe_unused]] __m256i& sum) {
#if defined(__GNUC__) && defined(__AVX2__)
  asm("" : "+x"(sum));
#endif
}

// Sums the products of up to kStepsInRun steps in 16 bits, and adds the sums to the 32-bit totals.
template <size_t kSteps, size_t kRows, size_t kVectors>
inline void add_run(const int8_t* weights, const uint8_t* codes, size_t stride,
                    __m256i (&totals)[kRows][kVectors]) {
  __m256i sums[kRows][kVectors];
  HINSHI_UNROLLED for (size_t step = 0; step < kSteps; ++step) {
    __m256i vectors[kVectors];
    HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
      vectors[i] = load_256(weights + (step * kLanes + i * kOutputsInVector) * kStep);
    }
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      const __m256i step_codes = _mm256_set1_epi32(load_step(codes + row * stride + step * kStep));
      HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
        const __m256i products = _mm256_maddubs_epi16(step_codes, vectors[i]);
        sums[row][i] = step ? _mm256_add_epi16(sums[row][i], products) : products;
        keep_in_register(sums[row][i]);
      }
    }
  }
  const __m256i ones = _mm256_set1_epi16(1);
  HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
    HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
      totals[row][i] = _mm256_add_epi32(totals[row][i], _mm256_madd_epi16(sums[row][i], ones));
    }
  }
}

inline void store(const PackedMatrix& matrix, size_t output, __m256i total, float* out) {
  const __m256 scaled =
      _mm256_mul_ps(_mm256_cvtepi32_ps(total), _mm256_loadu_ps(matrix.scales + output));
  _mm256_storeu_ps(out + output, _mm256_add_ps(scaled, _mm256_loadu_ps(matrix.biases + output)));
}

// Computes kVectors vectors of outputs for kRows rows of inputs, with all sums in registers.
template <size_t kRows, size_t kVectors>
inline void multiply_tile(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in,
                          size_t first, Rows<float> out) {
  const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
  const uint8_t* codes = in.data + first * in.stride;
  __m256i totals[kRows][kVectors];
  for (auto& row : totals) {
    for (__m256i& total : row) total = _mm256_setzero_si256();
  }
  for (size_t runs = matrix.steps / kStepsInRun; runs; --runs) {
    add_run<kStepsInRun>(weights, codes, in.stride, totals);
    weights += kStepsInRun * kLanes * kStep;
    codes += kStepsInRun * kStep;
  }
  // Inputs are padded to whole lanes, so a remainder is always half a run.
  if (matrix.steps % kStepsInRun) add_run<kStepsInRun / 2>(weights, codes, in.stride, totals);
  HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
    HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
      store(matrix, output + i * kOutputsInVector, totals[row][i],
            out.data + (first + row) * out.stride);
    }
  }
}

// Computes kVectors vectors of outputs for all rows.
template <size_t kVectors>
inline void multiply_part(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in,
                          size_t count, Rows<float> out) {
  size_t row = 0;
  for (; row + kTile <= count; row += kTile) {
    multiply_tile<kTile, kVectors>(matrix, output, in, row, out);
  }
  for (; row < count; ++row) multiply_tile<1, kVectors>(matrix, output, in, row, out);
}

void multiply(const PackedMatrix& packed, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  const PackedMatrix matrix = packed;  // A local copy can stay in registers: no store aliases it.
  size_t output = 0;
  for (; output + kOutputsInVector < matrix.outputs; output += kLanes) {
    multiply_part<2>(matrix, output, in, count, out);
  }
  if (output < matrix.outputs) multiply_part<1>(matrix, output, in, count, out);
}

}  // namespace

constexpr Kernels kAvx2Kernels = x86_kernels<Floats>("avx2", multiply);

}  // namespace hinshi

#endif
