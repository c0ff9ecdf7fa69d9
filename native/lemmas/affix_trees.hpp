// Decision trees over the prefixes or suffixes of words. A tree reads a word's letters from one
// end, and returns the label of the longest affix that it has. All nodes but the roots are in one
// table, keyed by a hash of the tree's number and the affix.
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

  // Returns the tree's label for the letters in [letter, end).
  template <class Letters>
  uint32_t label(size_t tree, Letters letter, Letters end) const {
    uint32_t node = roots_[tree];
    for (Hash path(tree); has_children(node) && letter != end; ++letter) {
      const uint32_t row = index_.find(path.add(*letter).finish());
      if (row == KeyIndex::kAbsent) break;
      node = nodes_[row];
    }
    return label_of(node);
  }

 private:
  // A node is a label and a flag, packed into one number.
  static bool has_children(uint32_t node) { return node & 1; }
  static uint32_t label_of(uint32_t node) { return node >> 1; }

  std::vector<uint32_t> roots_;
  FilteredIndex index_;
  std::vector<uint32_t> nodes_;
};

}  // namespace hinshi
