// The sparse linear model of the word stage. Each feature is a combination of attributes of nearby
// words, and has a row of scores in a table.
#pragma once

#include "tagging/stages/feature_template.hpp"
#include "tagging/stages/stage.hpp"

namespace hinshi {

class SparseFeatures {
 public:
  // Features of a single word within `radius` are added to that word's record in advance.
  SparseFeatures(const NetworkParts& parts, size_t radius);

  // Whether any feature needs more than one word, and so must be looked up for each token.
  bool spans_words() const { return !of_several_words_.empty() || has_history(); }
  // Whether any feature needs the predicted tags of earlier words.
  bool has_history() const { return !of_history_.empty(); }

  // Adds the single-word features to the rows in `block.outputs`. If other features need the words'
  // attributes, it also writes those to the records.
  void write_records(const NewWords& words, WordBlock& block) const;
  // Adds the scores of the multi-word features. Call it once for each block, before the next two.
  void add_scores(WordBlock& block) const;
  // Call these two for each word, from left to right.
  void add_history_scores(WordBlock& block, Slot slot) const { add(of_history_, &slot, 1, block); }
  static void set_tag(WordBlock& block, Slot slot, Pair pair) {
    block.attributes[slot][kPredictedTag] = kFirstTagKey + pair;
  }

 private:
  void add(const std::vector<FeatureTemplate>& templates, const Slot* slots, size_t count,
           WordBlock& block) const;

  std::vector<FeatureTemplate> of_one_word_;
  std::vector<FeatureTemplate> of_several_words_;
  std::vector<FeatureTemplate> of_history_;
  WeightTable weights_;
  KeyIndex ambiguous_forms_;
  Array<Key> ambiguity_classes_;
  size_t radius_;
  size_t attributes_offset_;
  float score_gain_;
};

}  // namespace hinshi
