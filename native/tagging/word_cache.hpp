// The records of the words in most use, in bounded memory.
#pragma once

#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "core/prefetch.hpp"

namespace hinshi {

// A word of up to 11 bytes itself, with its length; a 95-bit hash of a longer one.
struct WordId {
  uint64_t start;
  uint32_t rest;  // never 0

  // `word` must come from `Sentences`, which allows reading past its end.
  static WordId of(std::string_view word) {
    if (word.size() > kExactBytes) return of_long(word);
    static constexpr uint8_t kMasks[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                           255, 255, 255, 255, 255, 255, 255, 255};
    const WordId bytes = read(word.data()), mask = read(kMasks + 16 - word.size());
    const auto length = static_cast<uint32_t>(word.size() + 1);
    return {bytes.start & mask.start, (bytes.rest & mask.rest) | length << 24};
  }

 private:
  static constexpr size_t kExactBytes = 11;

  static WordId read(const void* bytes) {
    WordId id;
    std::memcpy(&id.start, bytes, sizeof id.start);
    std::memcpy(&id.rest, static_cast<const char*>(bytes) + sizeof id.start, sizeof id.rest);
    return id;
  }
  static WordId of_long(std::string_view word);
};

class WordCache {
 public:
  // `most_new_words` bounds the words that may be added between two calls of `make_room`.
  WordCache(size_t record_size, size_t most_new_words);

  // May drop records, so none from before may be in use.
  void make_room();

  void prefetch_entry(WordId id) const { prefetch(&entries_[home(id)]); }

  struct Found {
    uint8_t* record;
    bool is_new;  // then the caller must write the record
  };

  Found find(WordId id) {
    Entry& entry = probe(id);
    const bool is_new = entry.is_empty();
    if (is_new) {
      entry = {id.start, id.rest, free_records_.back(), 0};
      free_records_.pop_back();
    }
    entry.uses += entry.uses < UINT16_MAX;
    return {reinterpret_cast<uint8_t*>(lines_.get()) + entry.record * record_size_, is_new};
  }

 private:
  struct alignas(16) Entry {
    uint64_t start;  // these two are a WordId
    uint32_t rest;
    uint16_t record, uses;

    bool is_empty() const { return rest == 0; }
    bool holds(WordId id) const { return ((start ^ id.start) | (rest ^ id.rest)) == 0; }
  };
  struct alignas(64) Line {
    uint8_t bytes[64];
  };

  static constexpr int kEntryBits = 16;
  static constexpr size_t kEntryCount = size_t{1} << kEntryBits;

  static size_t home(WordId id) {
    const uint64_t mixed = (id.start ^ id.start >> 29 ^ id.rest * 0xD6E8FEB86659FD93);
    return mixed * 0x9E3779B97F4A7C15 >> (64 - kEntryBits);
  }

  Entry& probe(WordId id) {
    size_t at = home(id);
    while (!entries_[at].holds(id) && !entries_[at].is_empty()) at = (at + 1) % kEntryCount;
    return entries_[at];
  }

  size_t record_size_, most_new_words_, capacity_;
  std::vector<Entry> entries_;
  std::vector<uint16_t> free_records_;
  std::unique_ptr<Line[]> lines_;
};

}  // namespace hinshi
