// The tags of a model. An "analysis" is a combination of UPOS, XPOS and features that occurred in
// training. The engine gives each word the number of one analysis.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/tensors.hpp"

namespace hinshi {

using Analysis = uint16_t;

// The columns go from coarse to fine. A model that lacks a column has the single tag "_" in it.
enum Column { kUpos, kXpos, kFeats, kColumnCount };
inline constexpr std::array<Column, kColumnCount> kColumns = {kUpos, kXpos, kFeats};
inline constexpr std::array<const char*, kColumnCount> kColumnNames = {"upos", "xpos", "feats"};

class TagSet {
 public:
  explicit TagSet(const Tensors& tensors)
      : analyses_(tensors.matrix<uint16_t>("tags.analyses", Tensors::kAnySize, kColumnCount)) {
    require(analysis_count() > 0 && analysis_count() < UINT16_MAX,
            "tags.analyses has the wrong size");
    for (const Column column : kColumns) {
      names_[column] = tensors.strings(std::string("tags.") + kColumnNames[column]);
      for (Analysis analysis = 0; analysis < analysis_count(); ++analysis) {
        if (tag(analysis, column) >= size(column)) {
          throw ModelError("tags.analyses is out of range");
        }
      }
    }
  }

  size_t analysis_count() const { return analyses_.rows(); }
  size_t size(Column column) const { return names_[column].size(); }
  const std::vector<std::string>& names(Column column) const { return names_[column]; }
  // Whether the model has this column. If it does, "_" may be one of its tags: no features, say.
  bool has(Column column) const {
    return std::any_of(names_[column].begin(), names_[column].end(),
                       [](const std::string& name) { return name != "_"; });
  }

  size_t tag(Analysis analysis, Column column) const { return analyses_.row(analysis)[column]; }
  const std::string& name(Analysis analysis, Column column) const {
    return names_[column][tag(analysis, column)];
  }

 private:
  std::array<std::vector<std::string>, kColumnCount> names_;
  Array<uint16_t> analyses_;
};

}  // namespace hinshi
