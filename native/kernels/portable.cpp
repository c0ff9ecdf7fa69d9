#include "kernels/plain_floats.hpp"

namespace hinshi {
namespace {

void multiply(const PackedMatrix& matrix, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  for (size_t output = 0; output < matrix.outputs; output += kLanes) {
    for (size_t row = 0; row < count; ++row) {
      const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
      const uint8_t* codes = in.data + row * in.stride;
      int32_t sums[kLanes] = {};
      for (size_t step = 0; step < matrix.steps;) {
        // A run's products fit 16 bits, in which every CPU's vector unit can multiply.
        int16_t products[kLanes * kStep] = {};
        for (const size_t end = smaller(step + kStepsInRun, matrix.steps); step < end; ++step) {
          const uint64_t four = uint64_t{codes[0]} | uint64_t{codes[1]} << 16 |
                                uint64_t{codes[2]} << 32 | uint64_t{codes[3]} << 48;
          const uint64_t repeated[] = {four, four, four, four};
          int16_t inputs[kLanes];
          memcpy(inputs, repeated, sizeof inputs);  // Models are little-endian, and so is this.
          for (size_t at = 0; at < kLanes * kStep; at += kLanes) {
            HINSHI_EACH_LANE products[at + lane] += weights[at + lane] * inputs[lane];
          }
          weights += kLanes * kStep;
          codes += kStep;
        }
        HINSHI_EACH_LANE {
          for (size_t i = 0; i < kStep; ++i) sums[lane] += products[lane * kStep + i];
        }
      }
      float* values = out.data + row * out.stride + output;
      HINSHI_EACH_LANE values[lane] =
          sums[lane] * matrix.scales[output + lane] + matrix.biases[output + lane];
    }
  }
}

}  // namespace

constexpr Kernels kPortableKernels = kernels_with<Floats>("portable", multiply);

}  // namespace hinshi
