#include "tagging/layers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hinshi {
namespace {

// Whether the 16-bit sums of the AVX2 and NEON kernels are exact for this row of weights.
bool sums_fit(const int8_t* weights, size_t count) {
  for (size_t run = 0; run < count; run += kStepsInRun * kStep) {
    int positive[2] = {}, negative[2] = {};
    for (size_t at = run; at < std::min(run + kStepsInRun * kStep, count); ++at) {
      positive[at / 2 % 2] += std::max<int>(weights[at], 0);
      negative[at / 2 % 2] -= std::min<int>(weights[at], 0);
    }
    const int most = std::max({positive[0], positive[1], negative[0], negative[1]});
    if (most * kTopCode > INT16_MAX) return false;
  }
  return true;
}

std::vector<float> scaled_and_padded(const Array<float>& values, float gain) {
  std::vector<float> result(whole_lanes(values.size()));
  for (size_t at = 0; at < values.size(); ++at) result[at] = values[at] * gain;
  return result;
}

std::vector<uint16_t> all_outputs(const Tensors& tensors, const std::string& name, size_t count) {
  require(count <= kWidest, name + " has the wrong size");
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
    : scales_(whole_lanes(outputs.size())),
      biases_(scales_.size()),
      steps_(whole_lanes(inputs) / kStep),
      outputs_(outputs.size()) {
  const auto weights = tensors.matrix<int8_t>(name + ".weights", Tensors::kAnySize, inputs);
  const auto scales = tensors.vector<float>(name + ".scales", weights.rows());
  const auto biases = tensors.vector<float>(name + ".biases", weights.rows());
  require(inputs > 0 && inputs <= kWidest && !outputs.empty() && outputs.back() < weights.rows(),
          name + " has the wrong size");
  weights_.resize(scales_.size() / kLanes * steps_);
  for (size_t at = 0; at < outputs_; ++at) {
    scales_[at] = scales[outputs[at]] * gain;
    biases_[at] = biases[outputs[at]] * gain;
    const int8_t* row = weights.row(outputs[at]);
    if (!sums_fit(row, inputs)) throw ModelError(name + ".weights is out of range");
    Step* steps = &weights_[at / kLanes * steps_];
    for (size_t input = 0; input < inputs; ++input) {
      steps[input / kStep].values[at % kLanes * kStep + input % kStep] = row[input];
    }
  }
}

std::vector<LayerShape> read_shapes(const Tensors& tensors, const std::string& name) {
  const auto rows = tensors.matrix<int32_t>(name, Tensors::kAnySize, 3);
  require(rows.rows() > 0, name + " is empty");
  std::vector<LayerShape> shapes;
  for (size_t at = 0; at < rows.rows(); ++at) {
    const int32_t units = rows.row(at)[1], group = rows.row(at)[2];
    require(units > 0 && group > 0 && units <= kWidest / group, name + " is out of range");
    shapes.push_back({rows.row(at)[0] != 0, size_t(units), size_t(group)});
  }
  return shapes;
}

Activation::Activation(const Tensors& tensors, const std::string& name, LayerShape shape,
                       float input_gain)
    : shape_(shape) {
  // The kernel leaves out the mean of L2 pooling.
  const float excess = input_gain * (shape.is_l2 ? std::sqrt(static_cast<float>(shape.group)) : 1);
  gain_ = scaled_and_padded(tensors.vector<float>(name + ".gain", shape.units), 1 / excess);
  offset_ = scaled_and_padded(tensors.vector<float>(name + ".offset", shape.units), 1);
}

}  // namespace hinshi
