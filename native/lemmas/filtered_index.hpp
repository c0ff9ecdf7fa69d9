// A KeyIndex for keys that are mostly absent: one bit turns nearly all of those away, where a
// search would end in a branch that cannot be predicted.
#pragma once

#include <string>
#include <vector>

#include "core/key_index.hpp"

namespace hinshi {

class FilteredIndex {
 public:
  FilteredIndex() = default;
  FilteredIndex(const Tensors& tensors, const std::string& name) : index_(tensors, name) {
    while (mask_ < 16 * index_.size() && mask_ < UINT32_MAX) mask_ = 2 * mask_ + 1;
    bits_.resize(mask_ / 64 + 1);
    for (const Key key : tensors.vector<Key>(name)) {
      bits_[(key & mask_) / 64] |= uint64_t{1} << key % 64;
    }
  }

  size_t size() const { return index_.size(); }

  uint32_t find(Key key) const {
    return bits_[(key & mask_) / 64] >> key % 64 & 1 ? index_.find(key) : KeyIndex::kAbsent;
  }

 private:
  KeyIndex index_;
  Key mask_ = 63;
  std::vector<uint64_t> bits_ = {0};
};

}  // namespace hinshi
