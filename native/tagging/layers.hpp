// The pieces of a network, checked and laid out for the kernels.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "core/key_index.hpp"
#include "core/tensors.hpp"
#include "core/zeroed_array.hpp"
#include "kernels/kernels.hpp"

namespace hinshi {

// No layer, row or input is wider than this.
constexpr int32_t kWidest = 1 << 16;

constexpr size_t whole_lanes(size_t width) { return (width + kLanes - 1) / kLanes * kLanes; }

// Copies whole lanes, which for a short row is much faster than a call. Returns `to + width`.
inline uint8_t* copy_lanes(const uint8_t* from, size_t width, uint8_t* to) {
  for (size_t at = 0; at < width; at += kLanes) std::memcpy(to + at, from + at, kLanes);
  return to + width;
}

// Rows of int8 values with a scale for each, found by key.
struct Table {
  Table() = default;
  Table(const Tensors& tensors, const std::string& name, size_t width = Tensors::kAnySize)
      : index(tensors, name + ".keys"),
        rows(tensors.matrix<int8_t>(name + ".rows", index.size(), width)),
        scales(tensors.vector<float>(name + ".scales", index.size())) {}

  void prefetch_row(uint32_t at) const {
    prefetch(rows.row(at), rows.columns());
    prefetch(&scales[at]);
  }
  // Adds nothing for KeyIndex::kAbsent.
  void add_row(const Kernels& kernels, uint32_t at, float gain, float* values) const {
    if (at != KeyIndex::kAbsent)
      kernels.add_scaled(rows.row(at), scales[at] * gain, rows.columns(), values);
  }

  KeyIndex index;
  Array<int8_t> rows;
  Array<float> scales;
};

// An affine map from codes to floats, which come out multiplied by `gain`.
class Dense {
 public:
  Dense() = default;
  Dense(const Tensors& tensors, const std::string& name, size_t inputs, size_t outputs,
        float gain = 1);
  // Only these of the layer's outputs, in rising order.
  Dense(const Tensors& tensors, const std::string& name, size_t inputs,
        const std::vector<uint16_t>& outputs, float gain = 1);

  size_t outputs() const { return outputs_; }
  PackedMatrix matrix() const {
    return {weights_[0].values, scales_.data(), biases_.data(), steps_, outputs_};
  }

 private:
  struct alignas(64) Step {
    int8_t values[kLanes * kStep];
  };

  std::vector<Step> weights_;
  std::vector<float> scales_, biases_;
  size_t steps_ = 0, outputs_ = 0;
};

struct LayerShape {
  bool is_l2;
  size_t units, group;

  size_t width() const { return units * group; }
};

// Reads the rows (is L2, units, group) of a stage's hidden layers.
std::vector<LayerShape> read_shapes(const Tensors& tensors, const std::string& name);

// What real values are multiplied by, to be summed as 16-bit integers.
inline float read_gain(const Tensors& tensors, const std::string& name) {
  return tensors.scalar(name, 1e-3f, 1e9f);
}

// Pooling, and the rounding to codes, of values that arrive multiplied by `input_gain`.
class Activation {
 public:
  Activation() = default;
  Activation(const Tensors& tensors, const std::string& name, LayerShape shape,
             float input_gain = 1);
  // Without pooling. It is a ReLU if the codes start at zero.
  Activation(const Tensors& tensors, const std::string& name, size_t units)
      : Activation(tensors, name, {false, units, 1}) {}

  size_t units() const { return shape_.units; }
  Pooling pooling() const {
    return {shape_.is_l2, shape_.units, shape_.group, gain_.data(), offset_.data()};
  }

 private:
  LayerShape shape_{};
  std::vector<float> gain_, offset_;
};

struct Layer {
  Layer() = default;
  Layer(const Tensors& tensors, const std::string& name, size_t inputs, LayerShape shape)
      : dense(tensors, name + ".dense", inputs, shape.width()),
        activation(tensors, name + ".units", shape) {}
  // Without pooling, and as wide as the file has it.
  Layer(const Tensors& tensors, const std::string& name, size_t inputs)
      : Layer(tensors, name, inputs,
              {false, tensors.vector<float>(name + ".units.gain").size(), 1}) {}

  size_t units() const { return activation.units(); }
  void run(const Kernels& kernels, Rows<const uint8_t> in, size_t count, Rows<float> sums,
           Rows<uint8_t> out) const {
    kernels.multiply(dense.matrix(), in, count, sums);
    kernels.pool_floats(activation.pooling(), sums, count, out);
  }

  Dense dense;
  Activation activation;
};

// Few enough that a layer's inputs, outputs and a slice of its weights stay in the first cache.
constexpr size_t kScratchRows = kLanes;

// Room for the inputs or outputs of a layer, a row for each word.
template <class T>
class Scratch {
 public:
  // The extra lanes also keep rows from lying a power of two apart, on the same cache sets.
  explicit Scratch(size_t width, size_t rows = kScratchRows)
      : stride_(whole_lanes(width) + kLanes), values_((rows + kTile) * stride_) {}

  T* operator[](size_t row) { return values_.begin() + row * stride_; }
  const T* operator[](size_t row) const { return values_.begin() + row * stride_; }
  Rows<T> from(size_t row) { return {(*this)[row], stride_}; }
  operator Rows<T>() { return {values_.begin(), stride_}; }
  operator Rows<const T>() const { return {values_.begin(), stride_}; }

 private:
  size_t stride_;
  ZeroedArray<T> values_;
};

}  // namespace hinshi
