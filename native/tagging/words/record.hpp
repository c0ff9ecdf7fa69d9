// The layout of a word's record. A record holds everything that depends on the word alone. It is
// computed when the word is first seen, and kept in the WordCache.
//
//   RecordHeader | exit gate's keys and query | CachedLookups | embedding | rows of each stage
//
// The fields that an easy word needs come first, so that it touches few cache lines. The sizes of
// the later fields depend on the model, so NetworkLayout assigns their offsets at load time.
#pragma once

#include <algorithm>
#include <cstring>

#include "tagging/layers.hpp"
#include "tagging/pair_set.hpp"
#include "tagging/words/cached_lookups.hpp"

namespace hinshi {

// How far to each side of a word any part of a model may look.
constexpr int kMaxReach = 8;

struct RecordHeader {
  static RecordHeader of(const uint8_t* record) {
    RecordHeader header;
    std::memcpy(&header, record, sizeof header);
    return header;
  }

  uint32_t constraint;  // From the user's lexicon.

  // The result of the word stage, if that stage sees only the word itself.
  Pair pair;  // kNoPair if a later stage must run, whatever the margin is.
  uint16_t margin;
  // These scale and shift the exit gate's product; see ExitGate::added_margin.
  int32_t gate_multiplier;
  int32_t gate_constant;
};

constexpr GateRows kGateRows = {sizeof(RecordHeader), sizeof(RecordHeader) + kGateWidth};
constexpr size_t kLookupsOffset = kGateRows.query_offset + kGateWidth;
constexpr size_t kEmbeddingOffset = round_up_to_cache_line(kLookupsOffset + sizeof(CachedLookups));

// Collects what the parts of a network need as they are constructed: fields in the record, and
// room in a worker's buffers.
struct NetworkLayout {
  // Adds a field to the record, and returns its offset. `bytes` must include any padding that
  // kernels write past the last value.
  size_t allocate(size_t bytes) {
    constexpr size_t kAlignment = 4;
    const size_t offset = allocated;
    allocated += (bytes + kAlignment - 1) / kAlignment * kAlignment;
    return offset;
  }
  size_t record_size() const { return round_up_to_cache_line(allocated); }

  // Notes that some layer has this many inputs or outputs.
  void include_width(size_t width) { max_width = std::max(max_width, width); }

  // Notes that some part looks this far to each side of a word. Returns the validated radius.
  size_t include_radius(int32_t radius) {
    require(radius >= 0 && radius <= kMaxReach, "a radius is out of range");
    reach = std::max<size_t>(reach, radius);
    return radius;
  }

  size_t allocated = kEmbeddingOffset;
  size_t max_width = 0;
  size_t reach = 0;  // The largest radius.
  size_t window_units = 0;
  size_t sentence_width = 0;
};

// A batch of at most kScratchRows words whose records are being built.
struct NewWords {
  explicit NewWords(size_t max_width) : sums(max_width), codes(max_width) {}

  size_t count = 0;
  std::array<Attributes, kScratchRows> attributes;
  std::array<uint8_t*, kScratchRows> records;
  // Their embeddings, before and after the residual layer.
  Scratch<float> sums;
  Scratch<uint8_t> codes;
};

}  // namespace hinshi
