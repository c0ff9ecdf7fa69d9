// A 12-byte identifier of a word. Caches use it as their key, so they need not store strings.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "core/hash.hpp"
#include "core/padded_text.hpp"

namespace hinshi {

// A word of up to 11 bytes is stored exactly, with its length in the last byte. A longer word is
// represented by a 95-bit hash, with the last bit set so that the two kinds never collide.
struct WordId {
  static constexpr size_t kMaxExactBytes = 11;

  uint64_t start;
  uint32_t rest;  // Never 0, so that a cache can use 0 to mark an empty bucket.

  static WordId of(PaddedText word) {
    if (word.size() > kMaxExactBytes) return of_long(word);
    // Sixteen bytes of ones, then zeros. Reading n bytes before the zeros gives a mask for n bytes.
    static constexpr uint8_t kMasks[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                           255, 255, 255, 255, 255, 255, 255, 255};
    const WordId bytes = read(word.data());
    const WordId mask = read(kMasks + 16 - word.size());
    const uint32_t length_byte = static_cast<uint32_t>(word.size() + 1) << 24;
    return {bytes.start & mask.start, (bytes.rest & mask.rest) | length_byte};
  }

  // Compares both parts with a single branch.
  bool operator==(const WordId& other) const {
    return ((start ^ other.start) | (rest ^ other.rest)) == 0;
  }

  // Returns the word's bucket in a hash table with 2^bits buckets.
  size_t bucket(int bits) const {
    const uint64_t mixed = start ^ (start >> 29) ^ (rest * kFinalHashMultiplier);
    return (mixed * kHashMultiplier) >> (64 - bits);
  }

 private:
  static WordId read(const void* bytes) {
    WordId id;
    std::memcpy(&id.start, bytes, sizeof id.start);
    std::memcpy(&id.rest, static_cast<const char*>(bytes) + sizeof id.start, sizeof id.rest);
    return id;
  }

  static WordId of_long(std::string_view word) {
    Hash start(word.size());
    Hash rest(~word.size());
    for (size_t position = 0; position < word.size(); position += sizeof(uint64_t)) {
      uint64_t bytes;  // The last eight bytes may overlap the eight before them.
      std::memcpy(&bytes, word.data() + std::min(position, word.size() - sizeof bytes),
                  sizeof bytes);
      start.add(bytes);
      rest.add(bytes + start.state());
    }
    return {start.state(), rest.finish() | (1u << 31)};
  }
};

}  // namespace hinshi
