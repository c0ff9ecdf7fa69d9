#include "tagging/words/word_cache.hpp"

#include <algorithm>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace hinshi {
namespace {

constexpr size_t kBudgetBytes = 20 << 20;

// Records are read in random order, so with small pages most reads would miss the TLB. At least the
// first 2 MB keep small pages, so that tagging a short text takes little memory.
void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  constexpr uintptr_t kHugePage = 2 << 20;
  const auto begin = reinterpret_cast<uintptr_t>(start);
  const uintptr_t first = (begin / kHugePage + 2) * kHugePage;
  const uintptr_t end = (begin + bytes) / kHugePage * kHugePage;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
#endif
}

}  // namespace

WordCache::WordCache(size_t record_size, size_t max_new_words)
    : record_size_(record_size),
      max_new_words_(max_new_words),
      capacity_(std::clamp(kBudgetBytes / record_size, 4 * max_new_words, kBucketCount / 2)),
      buckets_(kBucketCount),
      free_records_(capacity_),
      // The extra cache line is for kernels that read past the last record.
      records_(capacity_ * record_size + kCacheLine) {
  prefer_huge_pages(records_.begin(), capacity_ * record_size);
  for (size_t index = 0; index < capacity_; ++index) {
    free_records_[index] = uint16_t(capacity_ - 1 - index);
  }
}

// Evicts the least used quarter of the words. The counts of the others decay, so that a word that
// was frequent long ago can be evicted too.
void WordCache::make_room() {
  std::vector<Bucket> used;
  used.reserve(capacity_);
  for (Bucket& bucket : buckets_) {
    if (!bucket.is_empty()) used.push_back(bucket);
    bucket = {};
  }
  const auto kept = used.begin() + capacity_ / 4;
  std::nth_element(used.begin(), kept, used.end(),
                   [](const Bucket& a, const Bucket& b) { return a.uses < b.uses; });
  for (auto bucket = used.begin(); bucket != kept; ++bucket) {
    free_records_.push_back(bucket->record);
  }
  for (auto bucket = kept; bucket != used.end(); ++bucket) {
    bucket->uses = static_cast<uint16_t>(bucket->uses * 7 / 8);
    probe({bucket->start, bucket->rest}) = *bucket;
  }
}

}  // namespace hinshi
