// The records of the words in most use, in bounded memory.
#pragma once

#include <vector>

#include "core/prefetch.hpp"
#include "core/word_id.hpp"
#include "core/zeroed_array.hpp"

namespace hinshi {

class WordCache {
 public:
  // `most_new_words` bounds the words that may be added once it `has_room`.
  WordCache(size_t record_size, size_t most_new_words);

  bool has_room() const { return free_records_.size() >= most_new_words_; }
  // Drops records, so none from before may be in use.
  void make_room();

  void prefetch_entry(WordId id) const { prefetch(&entries_[id.place(kEntryBits)]); }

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
    return {&records_[entry.record * record_size_], is_new};
  }

 private:
  struct alignas(16) Entry {
    uint64_t start;  // these two are a WordId
    uint32_t rest;
    uint16_t record, uses;

    bool is_empty() const { return rest == 0; }
    bool holds(WordId id) const { return id == WordId{start, rest}; }
  };

  static constexpr int kEntryBits = 16;
  static constexpr size_t kEntryCount = size_t{1} << kEntryBits;

  Entry& probe(WordId id) {
    size_t at = id.place(kEntryBits);
    while (!entries_[at].holds(id) && !entries_[at].is_empty()) at = (at + 1) % kEntryCount;
    return entries_[at];
  }

  size_t record_size_, most_new_words_, capacity_;
  ZeroedArray<Entry> entries_;
  std::vector<uint16_t> free_records_;
  ZeroedArray<uint8_t> records_;
};

}  // namespace hinshi
