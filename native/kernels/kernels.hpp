// The interface of the engine's arithmetic. Each kind of CPU has a set of kernels that implements
// it, and every set gives exactly the same results.
//
// The network is quantized. Weights are int8, and an activation is a "code": an integer from 0 to
// kMaxCode, which is the real value times a gain, plus an offset.
//
// Kernels work on kLanes columns and kTile rows at a time. They may read and write past the end of
// their arguments, up to the next multiple of those, so callers must leave room.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hinshi {

constexpr size_t kLanes = 16;
constexpr size_t kTile = 4;
// A step is the number of inputs that one multiply instruction takes for each output.
constexpr size_t kStep = 4;

constexpr int kMaxCode = 127;
// AVX2 and NEON are nearly twice as fast if they sum a run of steps in 16 bits before they widen
// it. Export therefore limits the weights: within a run, the weighted sum of the first two inputs
// of every step must fit in 16 bits, and so must that of the last two. `Dense` checks this.
constexpr size_t kStepsInRun = 8;

// The weights of a dense layer. The arrays are padded to whole lanes of inputs and of outputs.
struct PackedMatrix {
  const int8_t* weights;  // The shape is [outputs / kLanes][steps][kLanes][kStep].
  const float* scales;
  const float* biases;
  size_t steps;
  size_t outputs;
};

// How values become codes. Each unit pools `group` values, which lie `units` apart, by their L2
// norm or their maximum. The result is multiplied by `gain`, and `offset` is added. A ReLU is the
// special case with a group of one and an offset of 0.
struct Pooling {
  bool is_l2;
  size_t units;
  size_t group;
  const float* gain;
  const float* offset;
};

// Where a stage's rows are in a word's record. There is a row for each position that the word can
// have in a window. A row is an int16 multiplier, followed by `width` int8 values.
struct WindowRows {
  size_t offset;  // Of the first row, in bytes.
  size_t stride;  // From one row to the next, in bytes.
  size_t radius;
  size_t width;
  const int16_t* bias;
};

// The exit gate looks kGateRadius words to each side. A record has a key of kKeyWidth codes for
// each of those positions, and one query, with a weight for each code of its neighbours' keys.
constexpr size_t kGateRadius = 2;
constexpr size_t kKeyWidth = 8;
constexpr size_t kGateWidth = 2 * kGateRadius * kKeyWidth;

// Where the exit gate's keys and query are in a record, in bytes.
struct GateRows {
  size_t keys_offset;
  size_t query_offset;
};

// A word's best UPOS class and its best XPOS class.
struct Ranking {
  uint16_t upos;
  uint16_t xpos;
  int32_t margin;  // The smaller of their two leads over the runner-up.
};

// The softmax over pairs of tags takes its exponentials from tables with this many steps.
constexpr size_t kWeightSteps = 32 * kLanes;

// How to compute a pair's weight in the softmax from `gap`, its distance below the best score:
//
//   step = (min(gap, cutoff) * rate) >> kRateBits
//   weight = step < kWeightSteps ? round(coarse[step / kLanes] * fine[step % kLanes]) : 0
//
// The weights are integers, so their sum does not depend on the order in which they are added.
struct PairWeights {
  static constexpr int kRateBits = 16;
  // The limits of `Kernels::sum_weights`.
  static constexpr size_t kMaxScores = 128;
  static constexpr size_t kMaxPairs = 255;

  const uint16_t* score_indexes;  // Two for each pair, padded to whole lanes of pairs.
  size_t pair_count;
  const float* coarse;
  const float* fine;
  int32_t rate;
  int32_t cutoff;
};

// A view of a matrix with a row for each word.
template <class T>
struct Rows {
  T* data;
  size_t stride;

  operator Rows<const T>() const { return {data, stride}; }
};

struct Kernels {
  const char* name;

  // Applies a dense layer to `count` rows of codes.
  void (*multiply)(const PackedMatrix&, Rows<const uint8_t> in, size_t count, Rows<float> out);

  // These two pool `count` rows, and write the results as codes.
  void (*pool_floats)(const Pooling&, Rows<const float> in, size_t count, Rows<uint8_t> out);
  void (*pool_sums)(const Pooling&, Rows<const int16_t> in, size_t count, Rows<uint8_t> out);

  // Rounds the values, and adds them to the sums.
  void (*add_floats)(const float* values, size_t width, int16_t* sums);

  // Adds `row * scale` to the values. Unlike other kernels, it changes nothing past `width`.
  void (*add_scaled)(const int8_t* row, float scale, size_t width, float* values);

  // Writes `row * scale`. This is the inverse of `quantize`.
  void (*expand)(const int8_t* row, float scale, size_t width, float* values);

  // Writes the values as an int8 row, and returns the row's multiplier.
  int16_t (*quantize)(const float* values, size_t width, int8_t* row);

  // Adds `added` to at most kLanes rows of `x`, and writes the layer norm of the result as codes.
  void (*add_and_normalize)(const Pooling&, Rows<const float> added, size_t count, Rows<float> x,
                            Rows<uint8_t> out);

  // Runs the gated scans over one sentence, as training/network/scan.py does. A row of `sums` has a
  // word's gates and then its inputs. The first half of the states runs from left to right.
  void (*scan)(const Pooling&, Rows<const float> sums, size_t count, Rows<uint8_t> out);

  // Sums the bias and the rows of the words in a window. `records` points at the middle word.
  void (*sum_window)(const WindowRows&, const uint8_t* const* records, int16_t* sums);

  // For each of `count` consecutive words, multiplies its query by its neighbours' keys.
  void (*match_keys)(GateRows, const uint8_t* const* records, size_t count, int32_t* sums);

  // Adds `row * multiplier` to the sums.
  void (*add_row)(const int8_t* row, int16_t multiplier, size_t width, int16_t* sums);

  // Finds the best classes. `scores` has the UPOS classes, and then the XPOS classes.
  Ranking (*rank)(const int16_t* scores, size_t upos_count, size_t xpos_count);

  // Returns a bit for each of at most 64 scores, which is set if the score is at least `floor`.
  uint64_t (*mask_at_least)(const int16_t* scores, size_t count, int16_t floor);

  // Returns the sum of the softmax weights of all pairs. It is null except on AVX-512, which can
  // hold all scores in its registers. `PairSoftmax` gets the same sum without it.
  uint32_t (*sum_weights)(const PairWeights&, const int16_t* scores, int32_t best_score);
};

// Their definitions must be `constexpr`. Otherwise an initializer would run on import, and might
// use instructions that the CPU lacks.
extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512VnniKernels;
extern const Kernels kNeonKernels;
extern const Kernels kNeonDotKernels;

}  // namespace hinshi
