#include "tagging/words/word_cache.hpp"

#include <algorithm>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace hinshi {
namespace {

constexpr size_t kBudgetBytes = 20 << 20;

// Records are read in no order, which with small pages costs a miss in the CPU's page table for
// most. The first 2 MB stay small, so that a short text takes little memory.
void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  constexpr uintptr_t kHugePage = 2 << 20;
  const auto begin = reinterpret_cast<uintptr_t>(start);
  const uintptr_t first = (begin / kHugePage + 2) * kHugePage,
                  end = (begin + bytes) / kHugePage * kHugePage;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
#endif
}

}  // namespace

WordCache::WordCache(size_t record_size, size_t most_new_words)
    : record_size_(record_size),
      most_new_words_(most_new_words),
      capacity_(std::clamp(kBudgetBytes / record_size, 4 * most_new_words, kEntryCount / 2)),
      entries_(kEntryCount),
      free_records_(capacity_),
      // Kernels read ahead.
      records_(capacity_ * record_size + kCacheLine) {
  prefer_huge_pages(records_.begin(), capacity_ * record_size);
  for (size_t at = 0; at < capacity_; ++at) free_records_[at] = uint16_t(capacity_ - 1 - at);
}

// Drops the least used quarter, and ages the rest so that old favourites can go too.
void WordCache::make_room() {
  std::vector<Entry> held;
  held.reserve(capacity_);
  for (Entry& entry : entries_) {
    if (!entry.is_empty()) held.push_back(entry);
    entry = {};
  }
  const auto kept = held.begin() + capacity_ / 4;
  std::nth_element(held.begin(), kept, held.end(),
                   [](const Entry& a, const Entry& b) { return a.uses < b.uses; });
  for (auto entry = held.begin(); entry != kept; ++entry) free_records_.push_back(entry->record);
  for (auto entry = kept; entry != held.end(); ++entry) {
    entry->uses = static_cast<uint16_t>(entry->uses * 7 / 8);
    probe({entry->start, entry->rest}) = *entry;
  }
}

}  // namespace hinshi
