// A cache of word records with a fixed memory budget. When it fills up, it evicts the words that
// have been used least.
#pragma once

#include <vector>

#include "core/prefetch.hpp"
#include "core/word_id.hpp"
#include "core/zeroed_array.hpp"

namespace hinshi {

class WordCache {
 public:
  // After `has_room` returns true, the caller may add up to `max_new_words` words.
  WordCache(size_t record_size, size_t max_new_words);

  bool has_room() const { return free_records_.size() >= max_new_words_; }
  // Evicts records, so no pointer to a record may be in use.
  void make_room();

  void prefetch_bucket(WordId id) const { prefetch(&buckets_[id.bucket(kBucketBits)]); }

  struct Lookup {
    uint8_t* record;
    bool is_new;  // If so, the caller must fill in the record.
  };

  // Returns the word's record, and allocates one if the word is not in the cache.
  Lookup find(WordId id) {
    Bucket& bucket = probe(id);
    const bool is_new = bucket.is_empty();
    if (is_new) {
      bucket = {id.start, id.rest, free_records_.back(), 0};
      free_records_.pop_back();
    }
    bucket.uses += bucket.uses < UINT16_MAX;  // A saturating increment, with no branch.
    return {&records_[bucket.record * record_size_], is_new};
  }

 private:
  struct alignas(16) Bucket {
    // The two parts of a WordId. A WordId member would be padded, and make the bucket larger.
    uint64_t start;
    uint32_t rest;
    uint16_t record;  // An index into `records_`.
    uint16_t uses;

    bool is_empty() const { return rest == 0; }
    bool matches(WordId id) const { return id == WordId{start, rest}; }
  };

  static constexpr int kBucketBits = 16;
  static constexpr size_t kBucketCount = size_t{1} << kBucketBits;

  // Finds the word's bucket, or the empty bucket where it belongs, by linear probing.
  Bucket& probe(WordId id) {
    size_t index = id.bucket(kBucketBits);
    while (!buckets_[index].matches(id) && !buckets_[index].is_empty()) {
      index = (index + 1) % kBucketCount;
    }
    return buckets_[index];
  }

  size_t record_size_;
  size_t max_new_words_;
  size_t capacity_;
  ZeroedArray<Bucket> buckets_;
  std::vector<uint16_t> free_records_;
  ZeroedArray<uint8_t> records_;
};

}  // namespace hinshi
