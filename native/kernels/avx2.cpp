#ifdef HINSHI_X86

#include "kernels/x86.hpp"

namespace hinshi {
namespace {

constexpr size_t kHalves = 2;  // vectors for kLanes outputs

void multiply_tile(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in,
                   Rows<float> out) {
  const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
  __m256i totals[kTile][kHalves];
  for (size_t step = 0; step < matrix.steps;) {
    const bool is_first = step == 0;
    const size_t run_end = smaller(step + kStepsInRun, matrix.steps);
    __m256i sums[kTile][kHalves];
    for (auto& row : sums) row[0] = row[1] = _mm256_setzero_si256();
    for (; step < run_end; ++step, weights += kLanes * kStep) {
      const __m256i low = load_256(weights), high = load_256(weights + sizeof low);
      for (size_t row = 0; row < kTile; ++row) {
        const __m256i codes =
            _mm256_set1_epi32(load_step(in.data + row * in.stride + step * kStep));
        sums[row][0] = _mm256_add_epi16(sums[row][0], _mm256_maddubs_epi16(codes, low));
        sums[row][1] = _mm256_add_epi16(sums[row][1], _mm256_maddubs_epi16(codes, high));
      }
    }
    for (size_t row = 0; row < kTile; ++row) {
      for (size_t half = 0; half < kHalves; ++half) {
        const __m256i wide = _mm256_madd_epi16(sums[row][half], _mm256_set1_epi16(1));
        totals[row][half] = is_first ? wide : _mm256_add_epi32(totals[row][half], wide);
      }
    }
  }
  for (size_t half = 0; half < kHalves; ++half) {
    const size_t at = output + half * kLanes / kHalves;
    const __m256 scales = _mm256_loadu_ps(matrix.scales + at);
    const __m256 biases = _mm256_loadu_ps(matrix.biases + at);
    for (size_t row = 0; row < kTile; ++row) {
      const __m256 scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(totals[row][half]), scales);
      _mm256_storeu_ps(out.data + row * out.stride + at, _mm256_add_ps(scaled, biases));
    }
  }
}

void multiply(const PackedMatrix& matrix, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  for (size_t output = 0; output < matrix.outputs; output += kLanes) {
    for (size_t row = 0; row < count; row += kTile) {
      multiply_tile(matrix, output, {in.data + row * in.stride, in.stride},
                    {out.data + row * out.stride, out.stride});
    }
  }
}

}  // namespace

const Kernels kAvx2Kernels = x86_kernels("avx2", multiply);

}  // namespace hinshi

#endif
