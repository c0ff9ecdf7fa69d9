// The kernels for Arm CPUs without dot-product instructions, such as the Raspberry Pi 4's.
#ifdef HINSHI_ARM

#include <arm_neon.h>

#include "kernels/plain_floats.hpp"

namespace hinshi {
namespace {

constexpr size_t kOutputsInVector = 4;

// Computes one vector of outputs for kTile rows. Each run of steps is summed in 16 bits.
void multiply_tile(const PackedMatrix& matrix, size_t output, Rows<const uint8_t> in,
                   Rows<float> out) {
  const size_t lane = output % kLanes;
  const int8_t* weights = matrix.weights + ((output - lane) * matrix.steps + lane) * kStep;
  int32x4_t totals[kTile];
  for (int32x4_t& total : totals) total = vdupq_n_s32(0);
  for (size_t step = 0; step < matrix.steps;) {
    const size_t run_end = min_of(step + kStepsInRun, matrix.steps);
    int16x8_t low[kTile];
    int16x8_t high[kTile];
    for (size_t row = 0; row < kTile; ++row) {
      low[row] = vdupq_n_s16(0);
      high[row] = vdupq_n_s16(0);
    }
    for (; step < run_end; ++step, weights += kLanes * kStep) {
      const int8x16_t vector = vld1q_s8(weights);
      for (size_t row = 0; row < kTile; ++row) {
        int32_t step_codes;
        memcpy(&step_codes, in.data + row * in.stride + step * kStep, sizeof step_codes);
        const int8x16_t codes = vreinterpretq_s8_s32(vdupq_n_s32(step_codes));
        low[row] = vmlal_s8(low[row], vget_low_s8(vector), vget_low_s8(codes));
        high[row] = vmlal_high_s8(high[row], vector, codes);
      }
    }
    for (size_t row = 0; row < kTile; ++row) {
      totals[row] = vpadalq_s16(totals[row], vpaddq_s16(low[row], high[row]));
    }
  }
  for (size_t row = 0; row < kTile; ++row) {
    const float32x4_t scaled =
        vmulq_f32(vcvtq_f32_s32(totals[row]), vld1q_f32(matrix.scales + output));
    vst1q_f32(out.data + row * out.stride + output,
              vaddq_f32(scaled, vld1q_f32(matrix.biases + output)));
  }
}

void multiply(const PackedMatrix& matrix, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  for (size_t output = 0; output < matrix.outputs; output += kOutputsInVector) {
    for (size_t row = 0; row < count; row += kTile) {
      multiply_tile(matrix, output, {in.data + row * in.stride, in.stride},
                    {out.data + row * out.stride, out.stride});
    }
  }
}

}  // namespace

constexpr Kernels kNeonKernels = kernels_with<Floats>("neon", multiply);

}  // namespace hinshi

#endif
