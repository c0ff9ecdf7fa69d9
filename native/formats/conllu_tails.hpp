// The "tail" of a new CoNLL-U row is the columns from UPOS to DEPS. It depends only on the word's
// analysis, so it is formatted in advance, and writing it is one copy.
#pragma once

#include "formats/formats.hpp"

namespace hinshi {

class ConlluTails {
 public:
  ConlluTails(const TagSet& tags, const Labels& labels) {
    for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
      for (const Column column : kColumns) {
        bytes_ += '\t';
        bytes_ += labels[{analysis, column}];
      }
      bytes_ += "\t_\t_\t_\t";
      max_size_ = std::max(max_size_, bytes_.size() - starts_.back());
      starts_.push_back(bytes_.size());
    }
    bytes_.append(kCopyBytes, '\0');
  }

  // The number of bytes that `copy` may write.
  size_t max_size() const { return max_size_ + kCopyBytes; }

  // Copies an analysis's tail, and returns the end of the copy.
  char* copy(Analysis analysis, char* to) const {
    const char* tail = &bytes_[starts_[analysis]];
    const size_t size = starts_[analysis + 1] - starts_[analysis];
    for (size_t index = 0; index < size; index += kCopyBytes) {
      std::memcpy(to + index, tail + index, kCopyBytes);
    }
    return to + size;
  }

 private:
  // Nearly every tail fits in one copy of this size, so the CPU predicts the loop's branch.
  static constexpr size_t kCopyBytes = 96;

  std::string bytes_;
  std::vector<size_t> starts_ = {0};
  size_t max_size_ = 0;
};

}  // namespace hinshi
