// Scores each gap between units as a word boundary. This is the pointwise linear model of KyTea
// (Neubig et al. 2011), summed in the way that Vaporetto does. Each feature is looked up once, at
// the unit where it occurs, and has a weight for each of the six gaps around it. For the unit "d":
//
//       a   b   c   d   e   f   g
//         0   1   2   3   4   5
//
// The features are part of the model format. training/segmentation/unspaced learns the weights.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "segmenting/classifier.hpp"
#include "segmenting/unspaced/alphabet.hpp"
#include "segmenting/unspaced/word_list.hpp"

namespace hinshi {

// The features of a sequence of units.
class GapFeatures {
 public:
  static constexpr size_t kCount = 9;  // For each unit.
  // Short words are looked up at every unit. Longer ones are looked up only if their first units
  // have an entry with WordList::kGoesOn.
  static constexpr size_t kMaxShortWordUnits = 4;
  static constexpr size_t kMaxWordUnits = 16;

  GapFeatures(const std::vector<Unit>& units, const WordList& words);

  // Returns the keys of a unit's features.
  std::array<Key, kCount> at(size_t unit) const;

  // Returns the log odds, before training, of a boundary before the unit.
  int prior(size_t unit) const;

 private:
  // The listed words that start at a unit, or those that end at it.
  struct WordMatches {
    // ranks[n] is the rank of the word with n + 1 units. Single units are not listed, so ranks[0]
    // is used for the rough length of a long word.
    uint8_t ranks[kMaxShortWordUnits] = {};
    uint8_t confidence = 0;  // 0 for no word, 1 for only doubtful ones, and 2 for a likely one.

    uint32_t packed() const {
      return ranks[0] | (ranks[1] << 8) | (ranks[2] << 16) | (ranks[3] << 24);
    }
    void update_confidence();
  };

  struct UnitInfo {
    Key key = kNoKey;
    uint8_t type = uint8_t(Shape::kNone);
    uint8_t in_long_word = 0;  // The length and rank of a long word that spans the gap before it.
    WordMatches starting;
    WordMatches ending;
  };

  // Features read this far past either end of the units.
  static constexpr size_t kPadding = kMaxShortWordUnits;

  static Key feature(uint64_t number, Key unit, uint32_t context);

  std::vector<UnitInfo> infos_;
};

// This is a cheaper hash than `Hash`, since every unit has nine features. It mixes well enough
// here.
inline Key GapFeatures::feature(uint64_t number, Key unit, uint32_t context) {
  const uint64_t value = ((uint64_t{context} << 32) | unit) + number * kHashMultiplier;
  return Key(((value ^ (value >> 29)) * kFinalHashMultiplier) >> 32);
}

inline std::array<Key, GapFeatures::kCount> GapFeatures::at(size_t unit) const {
  const UnitInfo* info = &infos_[kPadding + unit];
  const UnitInfo& before = info[-1];
  const UnitInfo& here = info[0];
  const UnitInfo& next = info[1];
  const auto pack32 = [](auto... values) { return uint32_t(pack(values...)); };
  return {
      feature(0, here.key, 0),
      feature(1, here.key, next.key),
      feature(2, here.key, pack32(before.type, next.type)),
      feature(3, here.key, pack32(before.ending.confidence, next.starting.confidence)),
      feature(4, here.key, pack32(here.ending.confidence, here.starting.confidence)),
      feature(5, here.key == next.key, pack32(before.type, here.type, next.type, info[2].type)),
      feature(6, here.type, here.starting.packed()),
      feature(7, here.type, here.ending.packed()),
      feature(8, here.type, pack32(next.type, next.in_long_word)),
  };
}

// Calls `found(first, length, hash, rank)` for each listed word of two or more units. To save a
// branch, it also calls it with rank 0 for short words that are not listed. `key_at(i)` must return
// the key of unit i, even a little past `size`.
template <class KeyAt, class Found>
void find_words(const WordList& words, size_t size, KeyAt key_at, Found found) {
  constexpr size_t kPrefetchDistance = 6;
  const auto prefetch_words = [&](size_t first) {
    Hash hash;
    hash.add(key_at(first));
    for (size_t length = 2; length <= GapFeatures::kMaxShortWordUnits; ++length) {
      words.prefetch_cells(hash.add(key_at(first + length - 1)));
    }
  };
  for (size_t first = 0, fetched = 0; first < size; ++first) {
    while (fetched < std::min(first + kPrefetchDistance, size)) prefetch_words(fetched++);
    Hash hash;
    hash.add(key_at(first));
    uint8_t entry = 0;
    for (size_t length = 2; length <= GapFeatures::kMaxShortWordUnits; ++length) {
      entry = words.find(hash.add(key_at(first + length - 1)));
      found(first, length, hash, entry & WordList::kRanks);
    }
    if (!(entry & WordList::kGoesOn)) continue;
    const size_t longest = std::min(GapFeatures::kMaxWordUnits, size - first);
    for (size_t length = GapFeatures::kMaxShortWordUnits + 1; length <= longest; ++length) {
      const int rank = words.find(hash.add(key_at(first + length - 1))) & WordList::kRanks;
      if (rank) found(first, length, hash, rank);
    }
  }
}

class GapScorer {
 public:
  static constexpr int kScale = 32;  // The score for log odds of 1.

  explicit GapScorer(const Tensors& tensors);

  // Returns null for a language that is written with spaces.
  static std::unique_ptr<const GapScorer> of(const Tensors& tensors) {
    return tensors.has("text.gap_weights") ? std::make_unique<GapScorer>(tensors) : nullptr;
  }

  // Returns a score for the gap before each unit, followed by a 0 for the end.
  std::vector<int16_t> score(const std::vector<Unit>& units) const;

  const Alphabet alphabet;

 private:
  const int8_t* row_of(Key key) const;
  void sum_weights(const GapFeatures& features, size_t first, size_t count, int16_t* sums) const;

  WordList words_;
  // A key's high bits choose a row, which has cells for two features. A cell has six weights,
  // followed by the two low bytes of its key.
  Array<int8_t> rows_;
};

}  // namespace hinshi
