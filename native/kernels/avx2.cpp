#ifdef HINSHI_X86

#include "kernels/x86.hpp"

namespace hinshi {
namespace {

// Sums for kLanes outputs of one input row.
struct Sums {
  __m256i low, high;
};

// Without this GCC reorders the additions, and spills or copies every sum at each step.
inline void keep_in_register([[maybe_unused]] __m256i& sum) {
#if defined(__GNUC__) && defined(__AVX2__)
  asm("" : "+x"(sum));
#endif
}

// Adds up to kStepsInRun steps in 16 bits, and only then widens them.
template <size_t kRows, size_t kSteps>
inline void add_run(const int8_t* weights, const uint8_t* codes, size_t stride, Sums* totals) {
  Sums sums[kRows];
  HINSHI_UNROLLED for (size_t step = 0; step < kSteps; ++step) {
    const __m256i low = load_256(weights + step * kLanes * kStep);
    const __m256i high = load_256(weights + step * kLanes * kStep + sizeof low);
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      const __m256i four = _mm256_set1_epi32(load_step(codes + row * stride + step * kStep));
      const Sums products{_mm256_maddubs_epi16(four, low), _mm256_maddubs_epi16(four, high)};
      sums[row].low = step ? _mm256_add_epi16(sums[row].low, products.low) : products.low;
      sums[row].high = step ? _mm256_add_epi16(sums[row].high, products.high) : products.high;
      keep_in_register(sums[row].low);
      keep_in_register(sums[row].high);
    }
  }
  const __m256i ones = _mm256_set1_epi16(1);
  HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
    totals[row].low = _mm256_add_epi32(totals[row].low, _mm256_madd_epi16(sums[row].low, ones));
    totals[row].high = _mm256_add_epi32(totals[row].high, _mm256_madd_epi16(sums[row].high, ones));
  }
}

inline void store(const PackedMatrix& matrix, size_t output, __m256i total, float* out) {
  const __m256 scaled =
      _mm256_mul_ps(_mm256_cvtepi32_ps(total), _mm256_loadu_ps(matrix.scales + output));
  _mm256_storeu_ps(out + output, _mm256_add_ps(scaled, _mm256_loadu_ps(matrix.biases + output)));
}

template <size_t kRows>
inline void multiply_tile(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in,
                          size_t first, Rows<float> out) {
  const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
  const uint8_t* codes = in.data + first * in.stride;
  Sums totals[kRows];
  for (Sums& total : totals) total.low = total.high = _mm256_setzero_si256();
  for (size_t runs = matrix.steps / kStepsInRun; runs; --runs) {
    add_run<kRows, kStepsInRun>(weights, codes, in.stride, totals);
    weights += kStepsInRun * kLanes * kStep;
    codes += kStepsInRun * kStep;
  }
  if (matrix.steps % kStepsInRun)
    add_run<kRows, kStepsInRun / 2>(weights, codes, in.stride, totals);
  for (size_t row = 0; row < kRows; ++row) {
    float* values = out.data + (first + row) * out.stride;
    store(matrix, output, totals[row].low, values);
    store(matrix, output + kLanes / 2, totals[row].high, values);
  }
}

void multiply(const PackedMatrix& packed, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  const PackedMatrix matrix = packed;  // a copy, which no store can alias
  for (size_t output = 0; output < matrix.outputs; output += kLanes) {
    size_t row = 0;
    for (; row + kTile <= count; row += kTile) multiply_tile<kTile>(matrix, output, in, row, out);
    for (; row < count; ++row) multiply_tile<1>(matrix, output, in, row, out);
  }
}

}  // namespace

const Kernels kAvx2Kernels = x86_kernels("avx2", multiply);

}  // namespace hinshi

#endif
