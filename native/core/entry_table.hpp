// The storage of a user's lexicon: a hash table from a word to its entries. The entries are packed
// into one string, so that millions of them take little memory.
#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/bloom_filter.hpp"

namespace hinshi {

class EntryTable {
 public:
  struct Entry {
    std::string_view word;
    std::string_view lemma;
    uint32_t constraint;  // See `Lexicon`.
    uint32_t previous;    // The offset of the word's previous entry, or kNoEntry.
  };

  bool empty() const { return word_count_ == 0; }
  size_t size() const { return word_count_; }

  // Returns the word's latest entry, which is valid until the next call of `add`.
  std::optional<Entry> find(std::string_view word) const {
    const Key key = text_key(word);
    if (!filter_.may_contain(key)) return std::nullopt;
    return entry_at(buckets_[bucket_index(word, key)].offset);
  }

  // Returns the entry that was added for the same word before this one.
  std::optional<Entry> previous(const Entry& entry) const { return entry_at(entry.previous); }

  // Adds an entry, and returns the word's previous one.
  std::optional<Entry> add(std::string_view word, uint32_t constraint, std::string_view lemma) {
    if (bytes_.size() + sizeof(EntryHeader) + word.size() + lemma.size() > UINT32_MAX) {
      throw std::length_error("a lexicon holds at most 4 GB");
    }
    if (2 * (word_count_ + 1) > buckets_.size()) grow();
    const Key key = text_key(word);
    Bucket& bucket = buckets_[bucket_index(word, key)];
    const EntryHeader header{uint32_t(word.size()), uint32_t(lemma.size()), constraint,
                             bucket.offset};
    filter_.add(key);
    if (bucket.offset == kNoEntry) ++word_count_;
    bucket = {key, uint32_t(bytes_.size())};
    bytes_.append(reinterpret_cast<const char*>(&header), sizeof header).append(word).append(lemma);
    return entry_at(header.previous);
  }

  // Visits every entry, in the order in which they were added.
  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t offset = 1; offset < bytes_.size();) {
      const Entry entry = *entry_at(uint32_t(offset));
      visit(entry);
      offset += sizeof(EntryHeader) + entry.word.size() + entry.lemma.size();
    }
  }

 private:
  static constexpr uint32_t kNoEntry = 0;

  struct EntryHeader {
    uint32_t word_size;
    uint32_t lemma_size;
    uint32_t constraint;
    uint32_t previous;
  };
  struct Bucket {
    Key key = kNoKey;
    uint32_t offset = kNoEntry;  // Of the word's latest entry in `bytes_`.
  };

  std::optional<Entry> entry_at(uint32_t offset) const {
    if (offset == kNoEntry) return std::nullopt;
    EntryHeader header;
    std::memcpy(&header, &bytes_[offset], sizeof header);
    const char* word = bytes_.data() + offset + sizeof header;
    return Entry{{word, header.word_size},
                 {word + header.word_size, header.lemma_size},
                 header.constraint,
                 header.previous};
  }

  // Finds the word's bucket, or the free bucket where it belongs, by linear probing.
  size_t bucket_index(std::string_view word, Key key) const {
    const size_t mask = buckets_.size() - 1;
    for (size_t index = key & mask;; index = (index + 1) & mask) {
      const Bucket& bucket = buckets_[index];
      if (bucket.offset == kNoEntry) return index;
      if (bucket.key == key && entry_at(bucket.offset)->word == word) return index;
    }
  }

  void grow() {
    std::vector<Bucket> buckets(2 * buckets_.size());
    filter_ = BloomFilter(buckets.size() / 2);
    const size_t mask = buckets.size() - 1;
    for (const Bucket& bucket : buckets_) {
      if (bucket.offset == kNoEntry) continue;
      filter_.add(bucket.key);
      size_t index = bucket.key & mask;
      while (buckets[index].offset != kNoEntry) index = (index + 1) & mask;
      buckets[index] = bucket;
    }
    buckets_ = std::move(buckets);
  }

  // A header, a word and a lemma for each entry. The first byte is unused, since 0 means kNoEntry.
  std::string bytes_ = " ";
  std::vector<Bucket> buckets_ = std::vector<Bucket>(2);
  BloomFilter filter_;
  size_t word_count_ = 0;
};

}  // namespace hinshi
