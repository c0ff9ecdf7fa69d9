// A word as a key of fixed size, for the tables that remember work on it.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "core/hash.hpp"
#include "core/padded_text.hpp"

namespace hinshi {

// A word of up to 11 bytes itself, with its length; a 95-bit hash of a longer one.
struct WordId {
  uint64_t start;
  uint32_t rest;  // never 0

  static WordId of(PaddedText word) {
    if (word.size() > kExactBytes) return of_long(word);
    static constexpr uint8_t kMasks[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                           255, 255, 255, 255, 255, 255, 255, 255};
    const WordId bytes = read(word.data()), mask = read(kMasks + 16 - word.size());
    const auto length = static_cast<uint32_t>(word.size() + 1);
    return {bytes.start & mask.start, (bytes.rest & mask.rest) | length << 24};
  }

  bool operator==(const WordId& other) const {
    return ((start ^ other.start) | (rest ^ other.rest)) == 0;
  }

  // In a table of 2 to the power of `bits` places.
  size_t place(int bits) const {
    return (start ^ start >> 29 ^ rest * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15 >> (64 - bits);
  }

 private:
  static constexpr size_t kExactBytes = 11;

  static WordId read(const void* bytes) {
    WordId id;
    std::memcpy(&id.start, bytes, sizeof id.start);
    std::memcpy(&id.rest, static_cast<const char*>(bytes) + sizeof id.start, sizeof id.rest);
    return id;
  }

  static WordId of_long(std::string_view word) {
    Hash start(word.size()), rest(~word.size());
    for (size_t at = 0; at < word.size(); at += sizeof(uint64_t)) {
      uint64_t bytes;  // The last ones may overlap those before them.
      std::memcpy(&bytes, word.data() + std::min(at, word.size() - sizeof bytes), sizeof bytes);
      rest.add(bytes + start.add(bytes).state());
    }
    return {start.state(), rest.finish() | 1u << 31};
  }
};

}  // namespace hinshi
