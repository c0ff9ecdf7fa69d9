// A Bloom filter that keeps all the bits of a key in one 64-bit word. It rules out most absent keys
// with a single memory access, which matters when the full set does not fit in the CPU's cache.
#pragma once

#include <vector>

#include "core/hash.hpp"
#include "core/prefetch.hpp"

namespace hinshi {

class BloomFilter {
 public:
  // With up to `capacity` keys, about 3% of absent keys are false positives, at most.
  explicit BloomFilter(size_t capacity = 0) {
    size_t size = 1;
    while (kKeysPerWord * size < capacity) size *= 2;
    words_.resize(size);
  }

  void add(Key key) { words_[index_of(key)] |= bits_of(key); }
  bool may_contain(Key key) const { return (~words_[index_of(key)] & bits_of(key)) == 0; }
  void prefetch_key(Key key) const { prefetch(&words_[index_of(key)]); }

 private:
  static constexpr size_t kKeysPerWord = 8;

  size_t index_of(Key key) const { return key & (words_.size() - 1); }

  // Returns a word with three bits set. Each is chosen by six of the top bits of the mixed key.
  static uint64_t bits_of(Key key) {
    const uint64_t mixed = key * kHashMultiplier;
    const auto bit = [mixed](int shift) { return uint64_t{1} << ((mixed >> shift) % 64); };
    return bit(58) | bit(52) | bit(46);
  }

  std::vector<uint64_t> words_;
};

}  // namespace hinshi
