#include "tagging/layers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hinshi {
namespace {

// Whether the 16-bit sums of the AVX2 and NEON kernels cannot overflow with this row of weights.
// See kStepsInRun.
bool sums_fit(const int8_t* weights, size_t count) {
  for (size_t run = 0; run < count; run += kStepsInRun * kStep) {
    int positive[2] = {};
    int negative[2] = {};
    for (size_t index = run; index < std::min(run + kStepsInRun * kStep, count); ++index) {
      const size_t half_of_step = index % kStep / 2;
      positive[half_of_step] += std::max<int>(weights[index], 0);
      negative[half_of_step] -= std::min<int>(weights[index], 0);
    }
    const int max_sum = std::max({positive[0], positive[1], negative[0], negative[1]});
    if (max_sum * kMaxCode > INT16_MAX) return false;
  }
  return true;
}

std::vector<float> scaled_and_padded(const Array<float>& values, float gain) {
  std::vector<float> result(round_up_to_lanes(values.size()));
  for (size_t index = 0; index < values.size(); ++index) result[index] = values[index] * gain;
  return result;
}

std::vector<uint16_t> all_outputs(const Tensors& tensors, const std::string& name, size_t count) {
  require(count <= kMaxWidth, name + " has the wrong size");
  std::vector<uint16_t> outputs(tensors.vector<float>(name + ".scales", count).size());
  std::iota(outputs.begin(), outputs.end(), uint16_t{0});
  return outputs;
}

}  // namespace

Dense::Dense(const Tensors& tensors, const std::string& name, size_t inputs, size_t outputs,
             float gain)
    : Dense(tensors, name, inputs, all_outputs(tensors, name, outputs), gain) {}

Dense::Dense(const Tensors& tensors, const std::string& name, size_t inputs,
             const std::vector<uint16_t>& outputs, float gain)
    : scales_(round_up_to_lanes(outputs.size())),
      biases_(scales_.size()),
      steps_(round_up_to_lanes(inputs) / kStep),
      outputs_(outputs.size()) {
  const auto weights = tensors.matrix<int8_t>(name + ".weights", Tensors::kAnySize, inputs);
  const auto scales = tensors.vector<float>(name + ".scales", weights.rows());
  const auto biases = tensors.vector<float>(name + ".biases", weights.rows());
  require(inputs > 0 && inputs <= kMaxWidth && !outputs.empty() && outputs.back() < weights.rows(),
          name + " has the wrong size");
  weights_.resize(scales_.size() / kLanes * steps_);
  for (size_t index = 0; index < outputs_; ++index) {
    scales_[index] = scales[outputs[index]] * gain;
    biases_[index] = biases[outputs[index]] * gain;
    const int8_t* row = weights.row(outputs[index]);
    if (!sums_fit(row, inputs)) throw ModelError(name + ".weights is out of range");
    StepWeights* steps = &weights_[index / kLanes * steps_];
    for (size_t input = 0; input < inputs; ++input) {
      steps[input / kStep].values[index % kLanes * kStep + input % kStep] = row[input];
    }
  }
}

std::vector<LayerShape> read_shapes(const Tensors& tensors, const std::string& name) {
  const auto rows = tensors.matrix<int32_t>(name, Tensors::kAnySize, 3);
  require(rows.rows() > 0, name + " is empty");
  std::vector<LayerShape> shapes;
  for (size_t index = 0; index < rows.rows(); ++index) {
    const bool is_l2 = rows.row(index)[0] != 0;
    const int32_t units = rows.row(index)[1];
    const int32_t group = rows.row(index)[2];
    require(units > 0 && group > 0 && units <= kMaxWidth / group, name + " is out of range");
    shapes.push_back({is_l2, size_t(units), size_t(group)});
  }
  return shapes;
}

Activation::Activation(const Tensors& tensors, const std::string& name, LayerShape shape,
                       float input_gain)
    : shape_(shape) {
  // L2 pooling is a root mean square, but the kernel only sums. The gain makes up for the division.
  const float excess = input_gain * (shape.is_l2 ? std::sqrt(static_cast<float>(shape.group)) : 1);
  gain_ = scaled_and_padded(tensors.vector<float>(name + ".gain", shape.units), 1 / excess);
  offset_ = scaled_and_padded(tensors.vector<float>(name + ".offset", shape.units), 1);
}

}  // namespace hinshi
