// The building blocks of the network. Each reads its tensors from the model, validates them, and
// arranges them as the kernels need them.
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
constexpr int32_t kMaxWidth = 1 << 16;

constexpr size_t round_up_to_lanes(size_t width) { return (width + kLanes - 1) / kLanes * kLanes; }

// Copies a row, and returns `to + width`. It copies whole lanes, so it may write past that. For a
// short row this is much faster than a call to `memcpy`.
inline uint8_t* copy_lanes(const uint8_t* from, size_t width, uint8_t* to) {
  for (size_t index = 0; index < width; index += kLanes) {
    std::memcpy(to + index, from + index, kLanes);
  }
  return to + width;
}

// A lookup table from keys to rows of int8 weights, with a scale for each row.
struct WeightTable {
  WeightTable() = default;
  WeightTable(const Tensors& tensors, const std::string& name, size_t width = Tensors::kAnySize)
      : index(tensors, name + ".keys"),
        rows(tensors.matrix<int8_t>(name + ".rows", index.size(), width)),
        scales(tensors.vector<float>(name + ".scales", index.size())) {}

  void prefetch_row(uint32_t row) const {
    prefetch(rows.row(row), rows.columns());
    prefetch(&scales[row]);
  }
  // Adds a row, multiplied by `gain`, to the values. It adds nothing for KeyIndex::kAbsent.
  void add_row(const Kernels& kernels, uint32_t row, float gain, float* values) const {
    if (row != KeyIndex::kAbsent) {
      kernels.add_scaled(rows.row(row), scales[row] * gain, rows.columns(), values);
    }
  }

  KeyIndex index;
  Array<int8_t> rows;
  Array<float> scales;
};

// A dense layer, from codes to floats. Its outputs are multiplied by `gain`.
class Dense {
 public:
  Dense() = default;
  Dense(const Tensors& tensors, const std::string& name, size_t inputs, size_t outputs,
        float gain = 1);
  // Keeps only the listed outputs of the stored layer. The list must be in ascending order.
  Dense(const Tensors& tensors, const std::string& name, size_t inputs,
        const std::vector<uint16_t>& outputs, float gain = 1);

  size_t outputs() const { return outputs_; }
  PackedMatrix matrix() const {
    return {weights_[0].values, scales_.data(), biases_.data(), steps_, outputs_};
  }

 private:
  struct alignas(kCacheLine) StepWeights {
    int8_t values[kLanes * kStep];
  };

  std::vector<StepWeights> weights_;
  std::vector<float> scales_;
  std::vector<float> biases_;
  size_t steps_ = 0;
  size_t outputs_ = 0;
};

struct LayerShape {
  bool is_l2;
  size_t units;
  size_t group;

  size_t width() const { return units * group; }
};

// Reads the shapes of a stage's hidden layers, from a matrix with the columns of LayerShape.
std::vector<LayerShape> read_shapes(const Tensors& tensors, const std::string& name);

// Reads a gain: the factor that scales real values so that they can be summed as 16-bit integers.
inline float read_gain(const Tensors& tensors, const std::string& name) {
  constexpr float kMinGain = 1e-3f;
  constexpr float kMaxGain = 1e9f;
  return tensors.scalar(name, kMinGain, kMaxGain);
}

// Pools a layer's outputs, and quantizes them to codes. They arrive multiplied by `input_gain`.
class Activation {
 public:
  Activation() = default;
  Activation(const Tensors& tensors, const std::string& name, LayerShape shape,
             float input_gain = 1);
  // An activation without pooling. It is a ReLU if its offsets are 0.
  Activation(const Tensors& tensors, const std::string& name, size_t units)
      : Activation(tensors, name, {false, units, 1}) {}

  size_t units() const { return shape_.units; }
  Pooling pooling() const {
    return {shape_.is_l2, shape_.units, shape_.group, gain_.data(), offset_.data()};
  }

 private:
  LayerShape shape_{};
  std::vector<float> gain_;
  std::vector<float> offset_;
};

// A dense layer followed by its activation.
struct Layer {
  Layer() = default;
  Layer(const Tensors& tensors, const std::string& name, size_t inputs, LayerShape shape)
      : dense(tensors, name + ".dense", inputs, shape.width()),
        activation(tensors, name + ".units", shape) {}
  // A layer without pooling, whose width is read from the model.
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

// Layers run on this many words at a time. Their inputs, outputs and the weights in use then fit in
// the L1 cache.
constexpr size_t kScratchRows = kLanes;

// A buffer for the inputs or outputs of a layer, with a row for each word.
template <class T>
class Scratch {
 public:
  // The padding is for the kernels. It also keeps the stride from being a power of two, which would
  // put all rows in the same cache sets.
  explicit Scratch(size_t width, size_t rows = kScratchRows)
      : stride_(round_up_to_lanes(width) + kLanes), values_((rows + kTile) * stride_) {}

  T* operator[](size_t row) { return values_.begin() + row * stride_; }
  const T* operator[](size_t row) const { return values_.begin() + row * stride_; }
  Rows<T> from_row(size_t row) { return {(*this)[row], stride_}; }
  operator Rows<T>() { return {values_.begin(), stride_}; }
  operator Rows<const T>() const { return {values_.begin(), stride_}; }

 private:
  size_t stride_;
  ZeroedArray<T> values_;
};

}  // namespace hinshi
