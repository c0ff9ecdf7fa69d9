// The word stage's sparse features: each a row of scores, found by the attributes of a few words.
#pragma once

#include "tagging/stages/feature_template.hpp"
#include "tagging/stages/stage.hpp"

namespace hinshi {

class SparseFeatures {
 public:
  // A feature of one word within `radius` goes into that word's record.
  SparseFeatures(const StageInputs& from, size_t radius);

  bool span_words() const { return !of_several_words_.empty() || has_history(); }
  bool has_history() const { return !of_history_.empty(); }

  // Adds to the words' rows in `block.outputs`, and writes their attributes if those are needed.
  void write_records(const NewWords& words, Block& block) const;
  // Call this first for each block.
  void add_scores(Block& block) const;
  // Call these two for each word, from left to right.
  void add_history_scores(Block& block, Slot slot) const { add(of_history_, &slot, 1, block); }
  static void set_tag(Block& block, Slot slot, Pair pair) {
    block.attributes[slot][kPredictedTag] = kFirstTagKey + pair;
  }

 private:
  void add(const std::vector<FeatureTemplate>& templates, const Slot* slots, size_t count,
           Block& block) const;

  std::vector<FeatureTemplate> of_one_word_, of_several_words_, of_history_;
  Table weights_;
  KeyIndex ambiguous_forms_;
  Array<Key> ambiguity_classes_;
  size_t radius_, attributes_at_;
  float score_gain_;
};

}  // namespace hinshi
