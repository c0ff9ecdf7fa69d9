#include "tagging/pair_set.hpp"

#include <algorithm>

namespace hinshi {

PairSet::PairSet(const Tensors& tensors, const TagSet& tags)
    : class_counts_(tensors.vector<int32_t>("pairs.sizes", 2)),
      classes_(tensors.matrix<uint16_t>("pairs.classes", Tensors::kAnySize, 2)),
      of_analyses_(tensors.vector<Pair>("pairs.of_analyses", tags.analysis_count())) {
  for (const int32_t count : class_counts_) {
    require(count > 0 && count <= kMaxClasses, "pairs.sizes is out of range");
  }
  require(size() <= tags.analysis_count(), "pairs.classes has the wrong size");
  analyses_.resize(size());
  for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
    if (of(analysis) >= size()) throw ModelError("pairs.of_analyses is out of range");
    auto& siblings = analyses_[of(analysis)];
    siblings.push_back(analysis);
    for (const Column column : kColumns) {
      const bool differs = tags.tag(analysis, column) != tags.tag(siblings[0], column);
      if (differs) first_ambiguous_ = std::min(first_ambiguous_, column);
    }
  }
  of_classes_.assign(class_count(kUpos) * class_count(kXpos), kNoPair);
  for (Pair pair = 0; pair < size(); ++pair) {
    const size_t upos = class_of(pair, kUpos);
    const size_t xpos = class_of(pair, kXpos);
    if (upos >= class_count(kUpos) || xpos >= class_count(kXpos) || analyses_[pair].empty()) {
      throw ModelError("pairs.classes is out of range");
    }
    of_classes_[upos * class_count(kXpos) + xpos] = pair;
    first_analyses_.push_back(analyses_[pair][0]);
  }
}

}  // namespace hinshi
