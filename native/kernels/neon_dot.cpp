// The kernels for Arm CPUs with dot-product instructions: Apple's, and Graviton 2 and later.
#ifdef HINSHI_ARM

#include <arm_neon.h>

#include "kernels/plain_floats.hpp"

namespace hinshi {
namespace {

constexpr size_t kOutputsInVector = 4;
constexpr size_t kVectors = kLanes / kOutputsInVector;
constexpr size_t kStepsInVector = kLanes / kStep;

// Adds the products for step kIndex of the four steps in `codes`. Codes are below 128, so the
// signed instruction gives the right result.
template <int kIndex, size_t kRows>
inline void add_step(const int8_t* weights, const int8x16_t (&codes)[kRows],
                     int32x4_t (&sums)[kRows][kVectors]) {
  HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
    const int8x16_t vector = vld1q_s8(weights + (kIndex * kLanes + i * kOutputsInVector) * kStep);
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      sums[row][i] = vdotq_laneq_s32(sums[row][i], vector, codes[row], kIndex);
    }
  }
}

// Computes kLanes outputs for kRows rows of inputs, with all sums in registers.
template <size_t kRows>
void multiply_tile(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in,
                   Rows<float> out) {
  const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
  int32x4_t sums[kRows][kVectors];
  HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
    HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) sums[row][i] = vdupq_n_s32(0);
  }
  for (size_t step = 0; step < matrix.steps; step += kStepsInVector) {
    int8x16_t codes[kRows];
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      codes[row] = vreinterpretq_s8_u8(vld1q_u8(in.data + row * in.stride + step * kStep));
    }
    add_step<0>(weights, codes, sums);
    add_step<1>(weights, codes, sums);
    add_step<2>(weights, codes, sums);
    add_step<3>(weights, codes, sums);
    weights += kStepsInVector * kLanes * kStep;
  }
  HINSHI_UNROLLED for (size_t i = 0; i < kVectors; ++i) {
    const size_t index = output + i * kOutputsInVector;
    const float32x4_t scales = vld1q_f32(matrix.scales + index);
    const float32x4_t biases = vld1q_f32(matrix.biases + index);
    HINSHI_UNROLLED for (size_t row = 0; row < kRows; ++row) {
      const float32x4_t scaled = vmulq_f32(vcvtq_f32_s32(sums[row][i]), scales);
      vst1q_f32(out.data + row * out.stride + index, vaddq_f32(scaled, biases));
    }
  }
}

void multiply(const PackedMatrix& packed, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  const PackedMatrix matrix = packed;  // A local copy can stay in registers: no store aliases it.
  for (size_t output = 0; output < matrix.outputs; output += kLanes) {
    for (size_t row = 0; row < count; row += kTile) {
      const Rows<const uint8_t> tile_in{in.data + row * in.stride, in.stride};
      const Rows<float> tile_out{out.data + row * out.stride, out.stride};
      if (row + 1 == count) {
        multiply_tile<1>(matrix, output, tile_in, tile_out);
      } else {
        multiply_tile<kTile>(matrix, output, tile_in, tile_out);
      }
    }
  }
}

}  // namespace

constexpr Kernels kNeonDotKernels = kernels_with<Floats>("neon-dot", multiply);

}  // namespace hinshi

#endif
