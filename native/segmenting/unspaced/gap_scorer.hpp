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
  static constexpr size_t kPadding = kLongestWord;

  // The listed words that start, or that end, with a unit.
  struct Words {
    uint32_t ranks = 0;      // a byte for each short length; the lowest is for a long word's length
    uint8_t confidence = 0;  // 0 for no word, 1 for only doubtful ones, 2 for a likely one
  };

  struct Place {
    Key key = kNoKey;
    uint8_t type = uint8_t(Shape::kNone);
    uint8_t in_long_word = 0;  // the length and rank of one that the gap before it is in
    Words starting, ending;
  };

  std::vector<Place> places_;
};

// Calls `found(first, length, hash, rank)` for each listed word of two units or more, where
// `key_at(i)` is a unit's key, and is callable a little past `size`.
template <class KeyAt, class Found>
void find_words(const WordList& words, size_t size, KeyAt key_at, Found found) {
  for (size_t first = 0; first < size; ++first) {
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

  // For the gap before each unit.
  std::vector<int16_t> score(const std::vector<Unit>& units) const;

  const Alphabet alphabet;

 private:
  uint64_t weights_of(Key key) const;

  WordList words_;
  // A key's high bits pick a row, which has room for two features. Each has six weights, and then
  // the key's two low bytes.
  Array<int8_t> rows_;
};

}  // namespace hinshi
