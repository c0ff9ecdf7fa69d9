#ifdef HINSHI_X86

#include "kernels/x86.hpp"

namespace hinshi {
namespace {

template <size_t kVectors>
void multiply_part(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in, size_t count,
                   Rows<float> out) {
  const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
  for (size_t first = 0; first < count; first += kTile) {
    __m512i sums[kTile][kVectors];
    for (auto& row : sums) {
      for (__m512i& sum : row) sum = _mm512_setzero_si512();
    }
    for (size_t step = 0; step < matrix.steps; ++step) {
      __m512i vectors[kVectors];
      for (size_t i = 0; i < kVectors; ++i) {
        vectors[i] = _mm512_loadu_si512(weights + (i * matrix.steps + step) * kLanes * kStep);
      }
      for (size_t row = 0; row < kTile; ++row) {
        const __m512i codes =
            _mm512_set1_epi32(load_step(in.data + (first + row) * in.stride + step * kStep));
        for (size_t i = 0; i < kVectors; ++i) {
          sums[row][i] = _mm512_dpbusd_epi32(sums[row][i], codes, vectors[i]);
        }
      }
    }
    for (size_t i = 0; i < kVectors; ++i) {
      const size_t at = output + i * kLanes;
      const __m512 scales = _mm512_loadu_ps(matrix.scales + at);
      const __m512 biases = _mm512_loadu_ps(matrix.biases + at);
      for (size_t row = 0; row < kTile; ++row) {
        const __m512 scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(sums[row][i]), scales);
        _mm512_storeu_ps(out.data + (first + row) * out.stride + at, _mm512_add_ps(scaled, biases));
      }
    }
  }
}

void multiply(const PackedMatrix& matrix, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  size_t output = 0;
  for (; output + 4 * kLanes <= matrix.outputs; output += 4 * kLanes) {
    multiply_part<4>(matrix, output, in, count, out);
  }
  for (; output < matrix.outputs; output += kLanes) {
    multiply_part<1>(matrix, output, in, count, out);
  }
}

}  // namespace

const Kernels kAvx512VnniKernels = x86_kernels("avx512-vnni", multiply);

}  // namespace hinshi

#endif
