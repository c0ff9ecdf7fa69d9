// Numbered decision trees, each of which reads a word's letters from one end.
#pragma once

#include <string>
#include <vector>

#include "lemmas/filtered_index.hpp"
#include "lemmas/numbers.hpp"

namespace hinshi {

class AffixTrees {
 public:
  AffixTrees(const Tensors& tensors, const std::string& name, size_t tree_count, size_t label_count)
      : roots_(read_numbers(tensors, name + ".roots", tree_count, 2 * label_count)),
        index_(tensors, name + ".keys"),
        nodes_(read_numbers(tensors, name + ".nodes", index_.size(), 2 * label_count)) {}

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
  std::vector<uint32_t> roots_;
  FilteredIndex index_;
  std::vector<uint32_t> nodes_;
};

}  // namespace hinshi
