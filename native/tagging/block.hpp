// A few hundred words that go through the network together, a layer at a time.
#pragma once

#include <cstring>

#include "tagging/network.hpp"

namespace hinshi {

using Slot = uint32_t;

// Each word has a slot, and slots with the boundary's record lie between sentences, so that a
// window never needs a bounds check.
struct Block {
  static constexpr size_t kSlots = 384;

  struct Sentence {
    Slot begin, end;
  };

  explicit Block(const Network& network) : scores(network.score_count, kSlots) {}

  uint32_t constraint(Slot slot) const {
    uint32_t constraint;
    std::memcpy(&constraint, records[slot] + RecordLayout::kConstraintAt, sizeof constraint);
    return constraint;
  }

  std::vector<Sentence> sentences;
  std::vector<Slot> words;  // the slots that hold one
  size_t size = 0;

  std::array<const uint8_t*, kSlots> records;
  std::array<uint16_t, kSlots> sentence_of;
  std::array<Ranking, kSlots> rankings;
  std::array<Look, kSlots> looks;  // the closest that the word got
  Scratch<int16_t> scores;
};

}  // namespace hinshi
