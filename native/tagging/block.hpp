// A few hundred words that go through the network together, a layer at a time.
#pragma once

#include <algorithm>

#include "tagging/network.hpp"

namespace hinshi {

using Slot = uint32_t;

// A longer sentence is tagged in overlapping pieces, so that memory does not grow with it.
constexpr size_t kLongestPiece = 320;

// Each word has a slot, and slots with the boundary's record lie between sentences, so that a
// window never needs a bounds check.
struct Block {
  static constexpr size_t kSlots = 384;

  struct Sentence {
    Slot begin, end;
  };

  // A list that grows without checks or branches.
  struct Slots {
    void add_if(bool holds, Slot slot) {
      items[size] = slot;
      size += holds;
    }
    const Slot* begin() const { return items.data(); }
    const Slot* end() const { return begin() + size; }

    std::array<Slot, kSlots + 1> items;
    size_t size = 0;
  };

  explicit Block(const Network& network) : scores(network.score_count, kSlots) {}

  RecordHead head(Slot slot) const { return RecordHead::of(records[slot]); }

  std::vector<Sentence> sentences;
  Slots words;  // the slots that hold a word
  size_t size = 0;

  std::array<const uint8_t*, kSlots> records;
  std::array<uint16_t, kSlots> sentence_of;
  std::array<Pair, kSlots> pairs;
  std::array<Ranking, kSlots> rankings;
  std::array<Look, kSlots> looks;  // the closest that the word got
  Scratch<int16_t> scores;
};

// Calls `work` with as many slots at a time as a Scratch has rows.
template <class Work>
void in_parts(const Block::Slots& slots, const Work& work) {
  for (size_t first = 0; first < slots.size; first += kScratchRows) {
    work(slots.begin() + first, std::min(kScratchRows, slots.size - first));
  }
}

}  // namespace hinshi
