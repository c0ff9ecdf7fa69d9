// A few hundred words that go through the network together, a layer at a time.
#pragma once

#include <algorithm>

#include "tagging/words/record.hpp"

namespace hinshi {

using Slot = uint32_t;

// A longer sentence is tagged in overlapping pieces, so that memory does not grow with it.
constexpr size_t kLongestPiece = 320, kPieceOverlap = 16;
constexpr size_t kBlockSlots = 384;
static_assert(kLongestPiece + 2 * (kPieceOverlap + kLongestReach) <= kBlockSlots);

// A list that grows without checks or branches.
struct Slots {
  void add_if(bool holds, Slot slot) {
    items[size] = slot;
    size += holds;
  }
  const Slot* begin() const { return items.data(); }
  const Slot* end() const { return begin() + size; }

  std::array<Slot, kBlockSlots + 1> items;
  size_t size = 0;
};

// Each word has a slot, and slots with the boundary's record lie between sentences, so that a
// window never needs a bounds check. The network itself never changes: all that does is here.
struct Block {
  struct Sentence {
    Slot begin, end;
    bool is_scanned = false;  // by the sentence stage
  };

  Block(const Kernels& kernels, const NetworkLayout& layout, size_t score_count)
      : kernels(kernels),
        scores(score_count, kBlockSlots),
        window_units(layout.window_units, kBlockSlots),
        sentence_units(layout.sentence_width, layout.sentence_width ? kBlockSlots : 0),
        sentence_x(layout.sentence_width, layout.sentence_width ? kBlockSlots : 0),
        scan_sums(layout.sentence_width, layout.sentence_width ? kBlockSlots : 0),
        doubted_x(layout.sentence_width),
        codes(layout.widest),
        sums(layout.widest),
        mean_sums(layout.widest),
        outputs(layout.widest) {}

  RecordHeader header(Slot slot) const { return RecordHeader::of(records[slot]); }
  Readings& readings(Slot slot) const {
    return *reinterpret_cast<Readings*>(const_cast<uint8_t*>(records[slot]) + kReadingsAt);
  }
  const uint8_t* embedding(Slot slot) const { return records[slot] + kEmbeddingAt; }

  const Kernels& kernels;
  std::vector<Sentence> sentences;
  Slots words;  // the slots that hold a word
  size_t size = 0;

  // For each slot
  std::array<const uint8_t*, kBlockSlots> records;
  std::array<uint16_t, kBlockSlots> sentence_of;
  Scratch<int16_t> scores;
  std::array<Ranking, kBlockSlots> rankings;
  std::array<Pair, kBlockSlots> pairs;  // kNoPair where it must be searched for
  std::array<uint8_t, kBlockSlots> last_stages;

  // What stages leave for those after them
  std::array<int32_t, kBlockSlots> gate_matches{};
  std::vector<Attributes> attributes;
  std::array<bool, kBlockSlots> has_window_units{};
  Scratch<uint8_t> window_units;
  std::array<uint16_t, kBlockSlots> sentence_rows;  // in the next two, which have no gaps
  Scratch<uint8_t> sentence_units;
  Scratch<float> sentence_x;
  size_t sentence_row_count = 0;

  // Room for one stage to work in
  Scratch<float> scan_sums;  // the gates and inputs of the sentences that are being scanned
  Scratch<float> doubted_x;  // `x` of the words that go on past the last scans

  // Room for any layer to work in
  Scratch<uint8_t> codes;
  Scratch<int16_t> sums;
  std::vector<uint16_t> mean_sums;  // of a sentence's embeddings
  Scratch<float> outputs;
  std::vector<uint32_t> found;
};

// Calls `work` with as many slots at a time as a Scratch has rows.
template <class Work>
void in_parts(const Slots& slots, const Work& work) {
  for (size_t first = 0; first < slots.size; first += kScratchRows) {
    work(slots.begin() + first, std::min(kScratchRows, slots.size - first));
  }
}

}  // namespace hinshi
