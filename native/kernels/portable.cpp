// The kernels for any CPU, in plain C++. The other sets are checked against this one.
#include "kernels/plain_floats.hpp"

namespace hinshi {
namespace {

// Adds the products of `step_count` steps to the sums of kLanes outputs. The products of a run fit
// in 16 bits, and every CPU's vector unit can multiply those.
inline void add_run(const int8_t* weights, const uint8_t* codes, size_t step_count,
                    int32_t (&sums)[kLanes]) {
  int16_t products[kLanes * kStep] = {};
  for (size_t step = 0; step < step_count; ++step) {
    // Widen the step's four codes to 16 bits, and repeat them to fill a vector. Like the model
    // format, this assumes a little-endian CPU.
    const uint64_t step_codes = uint64_t{codes[0]} | uint64_t{codes[1]} << 16 |
                                uint64_t{codes[2]} << 32 | uint64_t{codes[3]} << 48;
    const uint64_t repeated[] = {step_codes, step_codes, step_codes, step_codes};
    int16_t inputs[kLanes];
    memcpy(inputs, repeated, sizeof inputs);
    for (size_t index = 0; index < kLanes * kStep; index += kLanes) {
      HINSHI_EACH_LANE products[index + lane] += weights[index + lane] * inputs[lane];
    }
    weights += kLanes * kStep;
    codes += kStep;
  }
  HINSHI_EACH_LANE {
    for (size_t i = 0; i < kStep; ++i) sums[lane] += products[lane * kStep + i];
  }
}

void multiply(const PackedMatrix& matrix, Rows<const uint8_t> in, size_t count, Rows<float> out) {
  for (size_t output = 0; output < matrix.outputs; output += kLanes) {
    const int8_t* weights = matrix.weights + output * matrix.steps * kStep;
    for (size_t row = 0; row < count; ++row) {
      const uint8_t* codes = in.data + row * in.stride;
      int32_t sums[kLanes] = {};
      for (size_t step = 0; step < matrix.steps; step += kStepsInRun) {
        const size_t step_count = min_of(kStepsInRun, matrix.steps - step);
        add_run(weights + step * kLanes * kStep, codes + step * kStep, step_count, sums);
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
