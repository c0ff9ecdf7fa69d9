// Finds the index of a key in one of a model's sorted arrays of keys.
//
// Keys are hashes, so they are spread evenly. The keys with the same top bits form a bucket, and a
// small table says where each bucket starts. A bucket has about two keys.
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
    while (shift_ > kMinShift && bucket_count() < keys_.size() / 2) --shift_;
    starts_.assign(bucket_count() + 1, 0);
    for (const Key key : keys_) ++starts_[bucket_of(key) + 1];
    for (size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
  }

  size_t size() const { return keys_.size(); }

  // The two memory accesses of `find`, in order. Leave time between them for the first to arrive.
  void prefetch_start(Key key) const { prefetch(&starts_[bucket_of(key)]); }
  void prefetch_key(Key key) const { prefetch(keys_.begin() + starts_[bucket_of(key)]); }

  // Returns the index of the key, or kAbsent.
  uint32_t find(Key key) const {
    if (keys_.size() == 0) return kAbsent;
    const uint32_t start = starts_[bucket_of(key)];
    const uint32_t end = starts_[bucket_of(key) + 1];
    // Count the smaller keys, rather than stop at the right one: the CPU could not predict that
    // branch. `&` in place of `&&` avoids a branch too.
    static_assert(kUsualBucketSize * sizeof(Key) <= Tensors::kReadAhead);
    uint32_t index = start;
    for (uint32_t i = 0; i < kUsualBucketSize; ++i) {
      index += (start + i < end) & (keys_[start + i] < key);
    }
    if (end - start > kUsualBucketSize) {
      while (index < end && keys_[index] < key) ++index;
    }
    const bool is_found = (index < end) & (keys_[std::min(index, end)] == key);
    return is_found ? index : kAbsent;
  }

 private:
  // Nearly all buckets have at most this many keys.
  static constexpr uint32_t kUsualBucketSize = 4;
  static constexpr int kKeyBits = 32;
  static constexpr int kMinShift = 8;  // This bounds the size of `starts_`.

  size_t bucket_count() const { return size_t{1} << (kKeyBits - shift_); }
  uint32_t bucket_of(Key key) const { return key >> shift_; }

  Array<Key> keys_;
  std::vector<uint32_t> starts_ = {0, 0, 0};  // An empty index has two empty buckets.
  int shift_ = kKeyBits - 1;
};

}  // namespace hinshi
