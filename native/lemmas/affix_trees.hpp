// Numbered decision trees, each of which reads a word's letters from one end.
#pragma once

#include <string>

#include "lemmas/filtered_index.hpp"

namespace hinshi {

class AffixTrees {
 public:
  AffixTrees(const Tensors& tensors, const std::string& name, size_t tree_count, size_t label_count)
      : roots_(tensors.vector<uint32_t>(name + ".roots", tree_count)),
        index_(tensors, name + ".keys"),
        nodes_(tensors.vector<uint32_t>(name + ".nodes", index_.size())) {
    const auto in_range = [&](uint32_t node) { return node >> 1 < label_count; };
    require(std::all_of(roots_.begin(), roots_.end(), in_range) &&
                std::all_of(nodes_.begin(), nodes_.end(), in_range),
            name + " is out of range");
  }

  // The label of the longest affix that the tree has.
  template <class Letters>
  uint32_t label(size_t tree, Letters letter, Letters end) const {
    uint32_t node = roots_[tree];
    for (Hash path(tree); node & 1 && letter != end; ++letter) {
      const uint32_t at = index_.find(path.add(*letter).finish());
      if (at == KeyIndex::kAbsent) break;
      node = nodes_[at];
    }
    return node >> 1;
  }

 private:
  // A node is its label, shifted left past a bit that says whether it has children.
  Array<uint32_t> roots_;
  FilteredIndex index_;
  Array<uint32_t> nodes_;
};

}  // namespace hinshi
