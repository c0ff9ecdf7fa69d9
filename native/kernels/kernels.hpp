// The arithmetic of the engine. Every set of kernels gives the same bits.
//
// Kernels work on kLanes values and kTile inputs at a time, so they read and write past the end
// of a row up to the next multiple; callers leave room for that.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hinshi {

constexpr size_t kLanes = 16;
constexpr size_t kTile = 4;
constexpr size_t kStep = 4;  // inputs that one multiply instruction takes for each output

// Activations are codes from 0 to kTopCode. Among kStepsInRun steps, the first two inputs of
// each, and likewise the last two, must have a weighted sum that fits 16 bits: AVX2 is nearly
// twice as fast if it need not widen every product.
constexpr int kTopCode = 127;
constexpr size_t kStepsInRun = 8;

struct PackedMatrix {
  const int8_t* weights;  // [outputs / kLanes][steps][kLanes][kStep]
  const float* scales;
  const float* biases;
  size_t steps, outputs;  // the arrays are padded to whole lanes of inputs and of outputs
};

// Pools `group` values for each unit, which lie `units` apart, and turns the result into a code.
// A ReLU is a maximum over one value, with codes that start at zero.
struct Pooling {
  bool is_l2;
  size_t units, group;
  const float* gain;
  const float* offset;
};

// What a word's record holds for each place in a window: a 16-bit multiplier, then a row of int8.
struct WindowRows {
  size_t at, stride;  // in bytes
  size_t radius, width;
  const int16_t* bias;
};

// For the exit gate, a record has a query of kGateWidth weights, and as many codes: a key for each
// neighbour.
constexpr size_t kGateRadius = 2, kKeyWidth = 8, kGateWidth = 2 * kGateRadius * kKeyWidth;

struct GateRows {
  size_t keys_at, query_at;  // byte offsets in a record
};

struct Ranking {
  uint16_t upos, xpos;
  int32_t margin;  // over the runner-up, in the column where it is smaller
};

// A pair's weight in the softmax falls by a step for each 65,536 of its gap to the best pair's
// score times `rate`. It is the whole number nearest to `coarse[step / 16] * fine[step % 16]`, and
// 0 from kWeightSteps on. Whole numbers give the same sum in any order.
constexpr size_t kWeightSteps = 32 * kLanes;

struct PairWeights {
  static constexpr size_t kMaxScores = 128, kMaxPairs = 255;  // for `sum_weights`

  const uint16_t* places;  // of each pair's two scores, padded to whole lanes of pairs
  size_t pair_count;
  const float* coarse;
  const float* fine;
  int32_t rate;
  int32_t cutoff;  // A gap of this much has no weight.
};

template <class T>
struct Rows {
  T* data;
  size_t stride;

  operator Rows<const T>() const { return {data, stride}; }
};

struct Kernels {
  const char* name;
  void (*multiply)(const PackedMatrix&, Rows<const uint8_t> in, size_t count, Rows<float> out);
  void (*pool_floats)(const Pooling&, Rows<const float> in, size_t count, Rows<uint8_t> out);
  void (*pool_sums)(const Pooling&, Rows<const int16_t> in, size_t count, Rows<uint8_t> out);
  void (*add_floats)(const float* values, size_t width, int16_t* sums);
  // Changes exactly `width` values.
  void (*add_scaled)(const int8_t* row, float scale, size_t width, float* values);
  // The reverse of `quantise`, for whole lanes.
  void (*expand)(const int8_t* row, float scale, size_t width, float* values);
  // Writes `values` as an int8 row, and returns its multiplier.
  int16_t (*quantise)(const float* values, size_t width, int8_t* row);
  // Adds to up to kLanes rows of `x`, and writes the codes of their layer norm.
  void (*add_and_normalise)(const Pooling&, Rows<const float> added, size_t count, Rows<float> x,
                            Rows<uint8_t> out);
  // The gated scans of one sentence, as in training/network/scan.py.
  void (*scan)(const Pooling&, Rows<const float> sums, size_t count, Rows<uint8_t> out);
  // `records` points at the record of the middle word.
  void (*sum_window)(const WindowRows&, const uint8_t* const* records, int16_t* sums);
  // For each of `count` records in a row, its query times its neighbours' keys.
  void (*match_keys)(GateRows, const uint8_t* const* records, size_t count, int32_t* sums);
  void (*add_row)(const int8_t* row, int16_t multiplier, size_t width, int16_t* sums);
  Ranking (*rank)(const int16_t* scores, size_t upos_count, size_t xpos_count);
  // A bit for each of up to 64 scores, set if it is at least `floor`.
  uint64_t (*at_least)(const int16_t* scores, size_t count, int16_t floor);
  // The weights of all pairs. Null for a CPU that cannot look scores up within its registers.
  uint32_t (*sum_weights)(const PairWeights&, const int16_t* scores, int32_t best_score);
};

// Each is defined `constexpr`: an initialiser would run at import, with instructions that the CPU
// may lack.
extern const Kernels kPortableKernels, kAvx2Kernels, kAvx512VnniKernels;
extern const Kernels kNeonKernels, kNeonDotKernels;

}  // namespace hinshi
