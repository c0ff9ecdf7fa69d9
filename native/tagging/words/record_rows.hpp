// A stage's field in the word records.
//
// The first layer of a stage is linear in the embeddings of a window of words. So each word's
// contribution can be computed in advance, as one row for each position that it can have in the
// window. Running the layer then only takes a sum of rows.
#pragma once

#include "tagging/words/embedding.hpp"

namespace hinshi {

class RecordRows {
 public:
  // The rows are stored multiplied by `gain`, and so their 16-bit sums are scaled by it too.
  RecordRows(const Tensors& tensors, const std::string& stage, const Embedding& embedding,
             size_t radius, size_t width, float gain, NetworkLayout& layout);

  size_t radius() const { return rows_.radius; }
  size_t width() const { return rows_.width; }
  size_t positions() const { return 2 * radius() + 1; }

  // Computes the words' rows, as floats in `block.outputs`. If the embedding has no layers, only
  // the direct rows contribute, and the caller may add more.
  void compute(const NewWords& words, WordBlock& block) const;
  // Quantizes the rows in `block.outputs`, and writes them to the words' records.
  void store(const NewWords& words, WordBlock& block) const;

  // Sums the rows of a window. `records` points at the middle word.
  void sum(const Kernels& kernels, const uint8_t* const* records, int16_t* sums) const {
    kernels.sum_window(rows_, records, sums);
  }
  // Does the same for one slot of a list that ends at `end`, and prefetches for a later slot.
  void sum(const WordBlock& block, const Slot* slot, const Slot* end, int16_t* sums) const {
    const Slot later_slot = slot[std::min(kPrefetchDistance, end - slot - 1)];
    const uint8_t* const* later_window = &block.records[later_slot - radius()];
    for (size_t position = 0; position < positions(); ++position) {
      prefetch(later_window[position] + rows_.offset + position * rows_.stride, rows_.stride);
    }
    sum(block.kernels, &block.records[*slot], sums);
  }

  // Writes `count` values of a record's row as floats, from `first` on. The radius must be 0.
  void expand(const Kernels& kernels, const uint8_t* record, size_t first, size_t count,
              float* values) const {
    const auto* multiplier = reinterpret_cast<const int16_t*>(record + rows_.offset);
    kernels.expand(reinterpret_cast<const int8_t*>(multiplier + 1) + first,
                   *multiplier * inverse_gain_, count, values);
  }
  void prefetch_row(const uint8_t* record) const { prefetch(record + rows_.offset, rows_.stride); }

 private:
  static constexpr ptrdiff_t kPrefetchDistance = 10;  // In words.

  std::optional<Dense> dense_;
  // Extra rows that the most frequent words add, keyed by their kLower attribute.
  WeightTable direct_;
  float gain_;
  float inverse_gain_;
  std::vector<int16_t> bias_;
  WindowRows rows_;
};

}  // namespace hinshi
