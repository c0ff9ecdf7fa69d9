// What the stages score: a class for UPOS and one for XPOS, which make a pair. A class is one tag,
// unless its column has very many. The head chooses among the analyses that share a pair.
#pragma once

#include <array>
#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

using Pair = uint16_t;
constexpr Pair kNoPair = UINT16_MAX;

class PairSet {
 public:
  PairSet(const Tensors& tensors, const TagSet& tags);

  size_t size() const { return classes_.rows(); }
  size_t class_count(Column column) const { return class_counts_[column]; }
  // A word's scores are those of the UPOS classes, and then those of the XPOS classes.
  size_t score_count() const { return class_count(kUpos) + class_count(kXpos); }

  uint16_t class_of(Pair pair, Column column) const { return classes_.row(pair)[column]; }
  size_t score_place(Pair pair, Column column) const {
    return column * class_count(kUpos) + class_of(pair, column);
  }
  Pair of(size_t upos, size_t xpos) const { return of_classes_[upos * class_count(kXpos) + xpos]; }
  Pair of(Analysis analysis) const { return of_analyses_[analysis]; }

  const std::vector<Analysis>& analyses(Pair pair) const { return analyses_[pair]; }
  Analysis first_analysis(Pair pair) const { return first_analyses_[pair]; }
  // Whether the analyses of some pair differ in this column, or in a coarser one.
  bool leaves_open(Column column) const { return column >= first_open_; }

 private:
  Array<int32_t> class_counts_;
  Array<uint16_t> classes_;
  Array<Pair> of_analyses_;
  std::vector<Pair> of_classes_;
  std::vector<std::vector<Analysis>> analyses_;
  std::vector<Analysis> first_analyses_;
  Column first_open_ = kColumnCount;
};

}  // namespace hinshi
