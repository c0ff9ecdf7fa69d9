// What follows the lemma in a new row of CoNLL-U, up to the last column: one string for each
// analysis, made once.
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
    bytes_.append(kStep, '\0');
  }

  // The room that `copy` needs.
  size_t max_size() const { return max_size_ + kStep; }

  // Returns the end of the copy.
  char* copy(Analysis analysis, char* to) const {
    const char* tail = &bytes_[starts_[analysis]];
    const size_t size = starts_[analysis + 1] - starts_[analysis];
    for (size_t at = 0; at < size; at += kStep) std::memcpy(to + at, tail + at, kStep);
    return to + size;
  }

 private:
  // Nearly every tail takes one step, so the loop's branch is predicted.
  static constexpr size_t kStep = 96;

  std::string bytes_;
  std::vector<size_t> starts_ = {0};
  size_t max_size_ = 0;
};

}  // namespace hinshi
