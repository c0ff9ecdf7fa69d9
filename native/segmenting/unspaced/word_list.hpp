// A few bits for each of many words, in 2.5 bytes a word: an xor filter (Graf and Lemire 2020).
#pragma once

#include "core/hash.hpp"
#include "core/prefetch.hpp"
#include "core/tensors.hpp"

namespace hinshi {

class WordList {
 public:
  // An entry is a word's rank, which training sets, and perhaps `kGoesOn`.
  static constexpr uint8_t kGoesOn = 16;  // a longer word starts like this
  static constexpr uint8_t kRanks = kGoesOn - 1;

  explicit WordList(const Tensors& tensors)
      : cells_(tensors.matrix<uint16_t>("text.word_list", 3)) {
    require(cells_.columns() > 0, "text.word_list is empty");
  }

  // 0 for all but one in 2,000 of the words that are not listed.
  uint8_t find(const Hash& units) const {
    const uint64_t key = units.state();
    auto entry = uint16_t(key);
    for (int row = 0; row < 3; ++row) entry ^= *cell_of(key, row);
    return entry < 2 * kGoesOn ? uint8_t(entry) : 0;
  }

  void prefetch_cells(const Hash& units) const {
    for (int row = 0; row < 3; ++row) prefetch(cell_of(units.state(), row));
  }

 private:
  const uint16_t* cell_of(uint64_t key, int row) const {
    return cells_.row(row) + (uint32_t(key >> 16 * row) * uint64_t{cells_.columns()} >> 32);
  }

  Array<uint16_t> cells_;
};

}  // namespace hinshi
