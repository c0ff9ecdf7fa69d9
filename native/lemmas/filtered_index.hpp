// A KeyIndex for lookups that mostly fail. A bitmap rejects nearly all absent keys with one test,
// which is faster than a search.
#pragma once

#include <string>
#include <vector>

#include "core/key_index.hpp"

namespace hinshi {

class FilteredIndex {
 public:
  FilteredIndex() = default;
  FilteredIndex(const Tensors& tensors, const std::string& name) : index_(tensors, name) {
    while (mask_ < kBitsPerKey * index_.size() && mask_ < UINT32_MAX) mask_ = 2 * mask_ + 1;
    bits_.resize(mask_ / 64 + 1);
    for (const Key key : tensors.vector<Key>(name)) {
      bits_[(key & mask_) / 64] |= uint64_t{1} << (key % 64);
    }
  }

  size_t size() const { return index_.size(); }

  // Returns the index of the key, or KeyIndex::kAbsent.
  uint32_t find(Key key) const {
    const bool may_be_present = (bits_[(key & mask_) / 64] >> (key % 64)) & 1;
    return may_be_present ? index_.find(key) : KeyIndex::kAbsent;
  }

 private:
  static constexpr size_t kBitsPerKey = 16;

  KeyIndex index_;
  Key mask_ = 63;  // The number of bits, minus one.
  std::vector<uint64_t> bits_ = {0};
};

}  // namespace hinshi
