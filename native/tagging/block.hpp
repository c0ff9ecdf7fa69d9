// The working memory of one thread: a few hundred words that go through the network together, one
// layer at a time, and the buffers that the layers need.
#pragma once

#include <algorithm>

#include "tagging/words/record.hpp"

namespace hinshi {

// A position in a WordBlock.
using Slot = uint32_t;

// A longer sentence is tagged in overlapping pieces, so that memory does not grow with its length.
constexpr size_t kMaxPieceWords = 320;
constexpr size_t kPieceOverlap = 16;
constexpr size_t kBlockSlots = 384;
static_assert(kMaxPieceWords + 2 * (kPieceOverlap + kMaxReach) <= kBlockSlots);

// A list with room for all the slots of a block.
struct SlotList {
  void add(Slot slot) { items[size++] = slot; }
  // This has no branch, since the CPU could not predict which words a stage selects.
  void add_if(bool condition, Slot slot) {
    items[size] = slot;
    size += condition;
  }
  const Slot* begin() const { return items.data(); }
  const Slot* end() const { return begin() + size; }

  std::array<Slot, kBlockSlots + 1> items;  // `add_if` may write one past the last slot.
  size_t size = 0;
};

// Each word has a slot. The slots between sentences hold the record of a special boundary word, so
// a window over the slots never needs a bounds check. The network is immutable: all the state that
// changes during tagging is here.
struct WordBlock {
  struct Sentence {
    Slot begin;
    Slot end;
    bool is_scanned = false;  // Whether the sentence stage has run its scans over it.
  };

  WordBlock(const Kernels& kernels, const NetworkLayout& layout, size_t score_count)
      : kernels(kernels),
        scores(score_count, kBlockSlots),
        window_units(layout.window_units, kBlockSlots),
        sentence_units(layout.sentence_width, layout.sentence_width ? kBlockSlots : 0),
        sentence_x(layout.sentence_width, layout.sentence_width ? kBlockSlots : 0),
        scan_sums(layout.sentence_width, layout.sentence_width ? kBlockSlots : 0),
        undecided_x(layout.sentence_width),
        codes(layout.max_width),
        sums(layout.max_width),
        mean_sums(layout.max_width),
        outputs(layout.max_width) {}

  RecordHeader header(Slot slot) const { return RecordHeader::of(records[slot]); }
  CachedLookups& lookups(Slot slot) const {
    return *reinterpret_cast<CachedLookups*>(const_cast<uint8_t*>(records[slot]) + kLookupsOffset);
  }
  const uint8_t* embedding(Slot slot) const { return records[slot] + kEmbeddingOffset; }

  const Kernels& kernels;
  std::vector<Sentence> sentences;
  SlotList words;   // The slots that hold a word.
  size_t size = 0;  // The number of slots in use, including boundaries.

  // The state of each slot.
  std::array<const uint8_t*, kBlockSlots> records;
  std::array<uint16_t, kBlockSlots> sentence_of;  // An index into `sentences`.
  Scratch<int16_t> scores;
  std::array<Ranking, kBlockSlots> rankings;
  std::array<Pair, kBlockSlots> pairs;  // kNoPair until the word is decided.
  std::array<uint8_t, kBlockSlots>
      last_stages;  // The index of the last stage that scored the word.

  // Results that one stage leaves for later stages.
  std::array<int32_t, kBlockSlots> gate_matches{};
  std::vector<Attributes> attributes;
  std::array<bool, kBlockSlots> has_window_units{};
  Scratch<uint8_t> window_units;
  // Only scanned words have rows in `sentence_units` and `sentence_x`. This maps slots to rows.
  std::array<uint16_t, kBlockSlots> sentence_rows;
  Scratch<uint8_t> sentence_units;
  Scratch<float> sentence_x;
  size_t sentence_row_count = 0;

  // Temporary buffers of the sentence stage.
  Scratch<float> scan_sums;    // The gates and inputs of the sentences that are being scanned.
  Scratch<float> undecided_x;  // `x` of the undecided words, which go on past the last scans.

  // Temporary buffers that any layer may overwrite.
  Scratch<uint8_t> codes;
  Scratch<int16_t> sums;
  std::vector<uint16_t> mean_sums;  // The sum of a sentence's embeddings.
  Scratch<float> outputs;
  std::vector<uint32_t> table_rows;  // The results of a batch of lookups in weight tables.
};

// Calls `work(slots, count)` for batches of at most kScratchRows slots.
template <class Work>
void for_each_batch(const SlotList& slots, const Work& work) {
  for (size_t first = 0; first < slots.size; first += kScratchRows) {
    work(slots.begin() + first, std::min(kScratchRows, slots.size - first));
  }
}

}  // namespace hinshi
