#include "tagging/words/word_cache.hpp"

#include <algorithm>

namespace hinshi {
namespace {

constexpr size_t kBudgetBytes = 20 << 20;

}  // namespace

WordCache::WordCache(size_t record_size, size_t most_new_words)
    : record_size_(record_size),
      most_new_words_(most_new_words),
      capacity_(std::clamp(kBudgetBytes / record_size, 4 * most_new_words, kEntryCount / 2)),
      entries_(kEntryCount),
      free_records_(capacity_),
      // Left untouched, so that only the records in use become resident. Kernels read ahead.
      lines_(new Line[capacity_ * record_size / sizeof(Line) + 1]) {
  for (size_t at = 0; at < capacity_; ++at) free_records_[at] = uint16_t(capacity_ - 1 - at);
}

// Drops the least used quarter, and ages the rest so that old favourites can go too.
void WordCache::make_room() {
  if (free_records_.size() >= most_new_words_) return;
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
