// A compact dictionary for languages without spaces. It is an xor filter (Graf and Lemire 2020): a
// word's entry is the exclusive or of three cells that its hash selects. It takes 2.5 bytes a word.
#pragma once

#include "core/hash.hpp"
#include "core/prefetch.hpp"
#include "core/tensors.hpp"

namespace hinshi {

class WordList {
 public:
  // An entry is the word's rank, which training sets, and a flag.
  static constexpr uint8_t kGoesOn = 16;          // The flag: a long word starts with these units.
  static constexpr uint8_t kRanks = kGoesOn - 1;  // The mask for the rank.

  explicit WordList(const Tensors& tensors)
      : cells_(tensors.matrix<uint16_t>("text.word_list", kRows)) {
    require(cells_.columns() > 0, "text.word_list is empty");
  }

  // Returns the word's entry, or 0 if it is not listed. About one unlisted word in 2,000 is a false
  // positive.
  uint8_t find(const Hash& units) const {
    const uint64_t key = units.state();
    auto entry = uint16_t(key);
    for (int row = 0; row < kRows; ++row) entry ^= *cell_of(key, row);
    return entry < 2 * kGoesOn ? uint8_t(entry) : 0;
  }

  void prefetch_cells(const Hash& units) const {
    for (int row = 0; row < kRows; ++row) prefetch(cell_of(units.state(), row));
  }

 private:
  static constexpr int kRows = 3;

  // Each row uses different bits of the key, and maps them onto its cells without a division.
  const uint16_t* cell_of(uint64_t key, int row) const {
    const auto bits = uint32_t(key >> (16 * row));
    return cells_.row(row) + ((bits * uint64_t{cells_.columns()}) >> 32);
  }

  Array<uint16_t> cells_;
};

}  // namespace hinshi
