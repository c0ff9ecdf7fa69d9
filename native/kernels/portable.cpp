#include "kernels/plain_floats.hpp"

namespace hinshi {
namespace {

void multiply(const PackedMatrix& matrix, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  for (size_t output = 0; output < matrix.outputs; output += kLanes) {
    for (size_t row = 0; row < count; ++row) {
      const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
      const uint8_t* codes = in.data + row * in.stride;
      int32_t sums[kLanes] = {};
      for (size_t step = 0; step < matrix.steps; ++step) {
        HINSHI_EACH_LANE {
          for (size_t i = 0; i < kStep; ++i) {
            sums[lane] += static_cast<int16_t>(weights[lane * kStep + i] * codes[i]);
          }
        }
        weights += kLanes * kStep;
        codes += kStep;
      }
      float* values = out.data + row * out.stride + output;
      HINSHI_EACH_LANE values[lane] =
          sums[lane] * matrix.scales[output + lane] + matrix.biases[output + lane];
    }
  }
}

}  // namespace

const Kernels kPortableKernels = kernels_with<Floats>("portable", multiply);

}  // namespace hinshi
