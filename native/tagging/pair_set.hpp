// The pairs of a UPOS class and an XPOS class that occurred in training.
//
// The stages score classes, and choose a pair for each word. The head then chooses among the
// analyses that have this pair. A class is normally one tag, but a very large tag set is grouped
// into fewer classes.
#pragma once

#include <array>
#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

using Pair = uint16_t;
constexpr Pair kNoPair = UINT16_MAX;

class PairSet {
 public:
  static constexpr int32_t kMaxClasses = 4096;  // In each column.

  PairSet(const Tensors& tensors, const TagSet& tags);

  size_t size() const { return classes_.rows(); }
  size_t class_count(Column column) const { return class_counts_[column]; }
  // A word's scores are those of the UPOS classes, and then those of the XPOS classes.
  size_t score_count() const { return class_count(kUpos) + class_count(kXpos); }

  uint16_t class_of(Pair pair, Column column) const { return classes_.row(pair)[column]; }
  // The index, among a word's scores, of the pair's class in this column.
  size_t score_index(Pair pair, Column column) const {
    const size_t first_of_column = column == kUpos ? 0 : class_count(kUpos);
    return first_of_column + class_of(pair, column);
  }
  // The pair of these classes, or kNoPair if they never occurred together.
  Pair of(size_t upos, size_t xpos) const { return of_classes_[upos * class_count(kXpos) + xpos]; }
  Pair of(Analysis analysis) const { return of_analyses_[analysis]; }

  const std::vector<Analysis>& analyses(Pair pair) const { return analyses_[pair]; }
  Analysis first_analysis(Pair pair) const { return first_analyses_[pair]; }
  // Whether the analyses of some pair differ in this column, or in a coarser one. If so, the head
  // must run before this column's tags are known.
  bool is_ambiguous_in(Column column) const { return column >= first_ambiguous_; }

 private:
  Array<int32_t> class_counts_;
  Array<uint16_t> classes_;
  Array<Pair> of_analyses_;
  std::vector<Pair> of_classes_;
  std::vector<std::vector<Analysis>> analyses_;
  std::vector<Analysis> first_analyses_;
  Column first_ambiguous_ = kColumnCount;
};

}  // namespace hinshi
