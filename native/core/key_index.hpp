// Finds a key's position in a sorted array of hashed keys.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "core/hash.hpp"
#include "core/prefetch.hpp"
#include "core/tensors.hpp"

namespace hinshi {

class KeyIndex {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  KeyIndex() = default;
  KeyIndex(const Tensors& tensors, const std::string& name) : keys_(tensors.vector<Key>(name)) {
    require(std::adjacent_find(keys_.begin(), keys_.end(), std::greater_equal<>()) == keys_.end(),
            name + " is not sorted");
    // Hashes are spread evenly, so their top bits say where to start looking.
    while (shift_ > 8 && size_t{1} << (32 - shift_) < keys_.size() / 2) --shift_;
    starts_.assign((size_t{1} << (32 - shift_)) + 1, 0);
    for (const Key key : keys_) ++starts_[(key >> shift_) + 1];
    for (size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
  }

  size_t size() const { return keys_.size(); }

  void prefetch_start(Key key) const { prefetch(&starts_[key >> shift_]); }
  void prefetch_key(Key key) const { prefetch(keys_.begin() + starts_[key >> shift_]); }

  uint32_t find(Key key) const {
    if (keys_.size() == 0) return kAbsent;
    const uint32_t start = starts_[key >> shift_], end = starts_[(key >> shift_) + 1];
    // Nearly every bucket is this short, and counting has no branch to mispredict.
    static_assert(kCounted * sizeof(Key) <= Tensors::kReadAhead);
    uint32_t at = start;
    for (uint32_t i = 0; i < kCounted; ++i) at += (start + i < end) & (keys_[start + i] < key);
    if (end - start > kCounted) {
      while (at < end && keys_[at] < key) ++at;
    }
    return (at < end) & (keys_[std::min(at, end)] == key) ? at : kAbsent;
  }

 private:
  static constexpr uint32_t kCounted = 4;

  Array<Key> keys_;
  std::vector<uint32_t> starts_ = {0, 0, 0};
  int shift_ = 31;
};

}  // namespace hinshi
