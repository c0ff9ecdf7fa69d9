// Tells in one memory access that most keys are not in a set too large for the CPU's cache.
#pragma once

#include <vector>

#include "core/hash.hpp"
#include "core/prefetch.hpp"

namespace hinshi {

class BloomFilter {
 public:
  // At most about 3% of other keys pass for members, until there are more than `capacity`.
  explicit BloomFilter(size_t capacity = 0) {
    size_t size = 1;
    while (8 * size < capacity) size *= 2;
    words_.resize(size);
  }

  void add(Key key) { words_[place_of(key)] |= bits_of(key); }
  bool may_have(Key key) const { return (~words_[place_of(key)] & bits_of(key)) == 0; }
  void prefetch_word(Key key) const { prefetch(&words_[place_of(key)]); }

 private:
  size_t place_of(Key key) const { return key & (words_.size() - 1); }
  static uint64_t bits_of(Key key) {
    const uint64_t mixed = key * 0x9E3779B97F4A7C15, one = 1;
    return one << (mixed >> 58) | one << (mixed >> 52 & 63) | one << (mixed >> 46 & 63);
  }

  std::vector<uint64_t> words_;
};

}  // namespace hinshi
