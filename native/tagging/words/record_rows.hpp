// What a stage computes from a word alone: a row for each place in a window around it.
#pragma once

#include "tagging/words/embedding.hpp"

namespace hinshi {

class RecordRows {
 public:
  // Rows are kept multiplied by `gain`, as are the 16-bit sums of them.
  RecordRows(const Tensors& tensors, const std::string& stage, const Embedding& embedding,
             size_t radius, size_t width, float gain, NetworkLayout& layout);

  size_t radius() const { return rows_.radius; }
  size_t width() const { return rows_.width; }
  size_t places() const { return 2 * radius() + 1; }

  // Leaves each word's rows in `block.outputs`: zeros, if the embedding has no layers.
  void compute(const NewWords& words, Block& block) const;
  // From there into their records.
  void store(const NewWords& words, Block& block) const;

  // `records` points at that of the middle word.
  void sum(const Kernels& kernels, const uint8_t* const* records, int16_t* sums) const {
    kernels.sum_window(rows_, records, sums);
  }
  // The same for a slot in a list that ends at `end`, while fetching the rows of a later one.
  void sum(const Block& block, const Slot* slot, const Slot* end, int16_t* sums) const {
    const uint8_t* const* ahead =
        &block.records[slot[std::min(kWordsAhead, end - slot - 1)] - radius()];
    for (size_t place = 0; place < places(); ++place) {
      prefetch(ahead[place] + rows_.at + place * rows_.stride, rows_.stride);
    }
    sum(block.kernels, &block.records[*slot], sums);
  }

  // With a radius of 0: writes some of the one row's real values.
  void expand(const Kernels& kernels, const uint8_t* record, size_t first, size_t count,
              float* values) const {
    const auto* multiplier = reinterpret_cast<const int16_t*>(record + rows_.at);
    kernels.expand(reinterpret_cast<const int8_t*>(multiplier + 1) + first, *multiplier * unit_,
                   count, values);
  }
  void prefetch_row(const uint8_t* record) const { prefetch(record + rows_.at, rows_.stride); }

 private:
  static constexpr ptrdiff_t kWordsAhead = 10;

  std::optional<Dense> dense_;
  Table direct_;  // what the commonest words, by kLower, add
  float gain_, unit_;
  std::vector<int16_t> bias_;
  WindowRows rows_;
};

}  // namespace hinshi
