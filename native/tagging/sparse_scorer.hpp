// Adds the sparse features that span several words, or need earlier tags, to a block's scores.
#pragma once

#include "tagging/block.hpp"

namespace hinshi {

class SparseScorer {
 public:
  SparseScorer(const Network& network, const Kernels& kernels);

  // Call this first for each block.
  void add_word_features(Block& block);

  // Call these two for each word, from left to right.
  void add_history_features(Block& block, Slot slot);
  void set_tag(Slot slot, Pair pair) { attributes_[slot][kPredictedTag] = kFirstTagKey + pair; }

 private:
  void add_features(const std::vector<FeatureTemplate>& templates, const Slot* slots, size_t count,
                    Block& block);

  const Network& network_;
  const Kernels& kernels_;
  std::vector<Attributes> attributes_;
  std::vector<uint32_t> found_;
};

}  // namespace hinshi
