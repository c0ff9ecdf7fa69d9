// A word's record: all that depends on the word alone, computed once and kept in the cache.
//
// What an easy word needs comes first, so that it touches few cache lines: the header, the exit
// gate's rows and its readings. Its embedding follows, and then a field for each stage's rows.
#pragma once

#include <algorithm>
#include <cstring>

#include "tagging/layers.hpp"
#include "tagging/pair_set.hpp"
#include "tagging/words/readings.hpp"

namespace hinshi {

// How far to each side of a word any part of a model may look.
constexpr int kLongestReach = 8;

struct RecordHeader {
  static RecordHeader of(const uint8_t* record) {
    RecordHeader header;
    std::memcpy(&header, record, sizeof header);
    return header;
  }

  uint32_t constraint;  // from the lexicon

  // Where the word stage sees the word alone, its result.
  Pair pair;  // kNoPair if a later stage must run, whatever the margin
  uint16_t margin;
  int32_t gate_multiplier, gate_constant;
};

constexpr GateRows kGateRows = {sizeof(RecordHeader), sizeof(RecordHeader) + kGateWidth};
constexpr size_t kReadingsAt = kGateRows.query_at + kGateWidth;
constexpr size_t kEmbeddingAt = whole_lines(kReadingsAt + sizeof(Readings));

// Hands out a record's bytes, and notes the sizes that a worker's buffers must have.
struct NetworkLayout {
  // `bytes` must cover what kernels write past the field's last value.
  size_t take(size_t bytes) {
    const size_t at = taken;
    taken += (bytes + 3) / 4 * 4;
    return at;
  }
  size_t record_size() const { return whole_lines(taken); }
  void fit(size_t width) { widest = std::max(widest, width); }
  size_t reach_to(int32_t radius) {
    require(radius >= 0 && radius <= kLongestReach, "a radius is out of range");
    reach = std::max<size_t>(reach, radius);
    return radius;
  }

  size_t taken = kEmbeddingAt;
  size_t widest = 0;  // of all layers' inputs and outputs
  size_t reach = 0;   // how far to a side any part looks
  size_t window_units = 0, sentence_width = 0;
};

// Up to kScratchRows words on their way into the cache.
struct NewWords {
  explicit NewWords(size_t widest) : sums(widest), codes(widest) {}

  size_t count = 0;
  std::array<Attributes, kScratchRows> attributes;
  std::array<uint8_t*, kScratchRows> records;
  // Their embeddings, before the word layers and after them.
  Scratch<float> sums;
  Scratch<uint8_t> codes;
};

}  // namespace hinshi
