// Scores each gap between units as a word boundary: the pointwise linear model of KyTea (Neubig
// et al. 2011), with Vaporetto's way of summing. A feature is looked up once, where it occurs, and
// its row has a weight for each of the six gaps around. For a feature at the unit "d":
//
//       a   b   c   d   e   f   g
//         0   1   2   3   4   5
//
// Features are part of the file format. The weights are learnt in gap_weights.py.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "segmenting/classifier.hpp"
#include "segmenting/unspaced/alphabet.hpp"
#include "segmenting/unspaced/word_list.hpp"

namespace hinshi {

// The features of a row of units.
class GapFeatures {
 public:
  static constexpr size_t kCount = 9;
  // Words up to the first length are looked for everywhere, and longer ones after `kGoesOn`.
  static constexpr size_t kShortWord = 4, kLongestWord = 16;

  GapFeatures(const std::vector<Unit>& units, const WordList& words);

  std::array<Key, kCount> at(size_t unit) const;

  // Log-odds of a boundary before the unit, where training has taught nothing.
  int prior(size_t unit) const;

 private:
  // The listed words that start, or that end, with a unit.
  struct Words {
    uint8_t ranks[kShortWord] = {};  // by length, from 2; the first is a long word's rough length
    uint8_t confidence = 0;          // 0 for no word, 1 for only doubtful ones, 2 for a likely one

    uint32_t packed() const { return ranks[0] | ranks[1] << 8 | ranks[2] << 16 | ranks[3] << 24; }
    void weigh();  // Sets `confidence`.
  };

  // What is known of a unit.
  struct Cell {
    Key key = kNoKey;
    uint8_t type = uint8_t(Shape::kNone);
    uint8_t in_long_word = 0;  // the length and rank of one that the gap before it is in
    Words starting, ending;
  };

  // Features read this far past either end of the units.
  static constexpr size_t kPadding = kShortWord;

  static Key feature(uint64_t number, Key unit, uint32_t context);

  std::vector<Cell> cells_;
};

// One multiplication is enough to spread these values, and there are nine for each unit.
inline Key GapFeatures::feature(uint64_t number, Key unit, uint32_t context) {
  const uint64_t value = (uint64_t{context} << 32 | unit) + number * 0x9E3779B97F4A7C15;
  return Key((value ^ value >> 29) * 0xD6E8FEB86659FD93 >> 32);
}

inline std::array<Key, GapFeatures::kCount> GapFeatures::at(size_t unit) const {
  const Cell* cell = &cells_[kPadding + unit];
  const Cell &before = cell[-1], &here = cell[0], &next = cell[1];
  const auto small = [](auto... values) { return uint32_t(pack(values...)); };
  return {
      feature(0, here.key, 0),
      feature(1, here.key, next.key),
      feature(2, here.key, small(before.type, next.type)),
      feature(3, here.key, small(before.ending.confidence, next.starting.confidence)),
      feature(4, here.key, small(here.ending.confidence, here.starting.confidence)),
      feature(5, here.key == next.key, small(before.type, here.type, next.type, cell[2].type)),
      feature(6, here.type, here.starting.packed()),
      feature(7, here.type, here.ending.packed()),
      feature(8, here.type, small(next.type, next.in_long_word)),
  };
}

// Calls `found(first, length, hash, rank)` for each listed word of two units or more, where
// `key_at(i)` is a unit's key, and is callable a little past `size`.
template <class KeyAt, class Found>
void find_words(const WordList& words, size_t size, KeyAt key_at, Found found) {
  constexpr size_t kUnitsAhead = 6;
  const auto prefetch_words = [&](size_t first) {
    Hash hash;
    hash.add(key_at(first));
    for (size_t length = 2; length <= GapFeatures::kShortWord; ++length) {
      words.prefetch_cells(hash.add(key_at(first + length - 1)));
    }
  };
  for (size_t first = 0, fetched = 0; first < size; ++first) {
    while (fetched < std::min(first + kUnitsAhead, size)) prefetch_words(fetched++);
    Hash hash;
    hash.add(key_at(first));
    uint8_t entry = 0;
    for (size_t length = 2; length <= GapFeatures::kShortWord; ++length) {
      entry = words.find(hash.add(key_at(first + length - 1)));
      found(first, length, hash, entry & WordList::kRanks);
    }
    if (!(entry & WordList::kGoesOn)) continue;
    const size_t longest = std::min(GapFeatures::kLongestWord, size - first);
    for (size_t length = GapFeatures::kShortWord + 1; length <= longest; ++length) {
      const int rank = words.find(hash.add(key_at(first + length - 1))) & WordList::kRanks;
      if (rank) found(first, length, hash, rank);
    }
  }
}

class GapScorer {
 public:
  static constexpr int kScale = 32;  // a score of log-odds 1

  explicit GapScorer(const Tensors& tensors);

  // Null for a language that is written with spaces.
  static std::unique_ptr<const GapScorer> of(const Tensors& tensors) {
    return tensors.has("text.gap_weights") ? std::make_unique<GapScorer>(tensors) : nullptr;
  }

  // For the gap before each unit, and then a 0 for the end.
  std::vector<int16_t> score(const std::vector<Unit>& units) const;

  const Alphabet alphabet;

 private:
  const int8_t* row_of(Key key) const;
  void sum_weights(const GapFeatures& features, size_t first, size_t count, int16_t* sums) const;

  WordList words_;
  // A key's high bits pick a row, which has room for two features. Each has six weights, and then
  // the key's two low bytes.
  Array<int8_t> rows_;
};

}  // namespace hinshi
