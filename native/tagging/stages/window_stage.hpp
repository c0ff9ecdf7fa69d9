// The second stage, which is the paper's network: layers with L2 or max pooling over a window of
// words. The first layer is a sum of rows from the words' records.
#pragma once

#include "tagging/stages/stage.hpp"
#include "tagging/words/record_rows.hpp"

namespace hinshi {

class WindowStage : public Stage {
 public:
  explicit WindowStage(const NetworkParts& parts);

  void write_records(const NewWords& words, WordBlock& block) const override;
  void add_scores(WordBlock& block, const SlotList& words) const override;

  size_t units() const { return layers_.units(); }
  const Activation& last_activation() const { return layers_.last_activation(pooling_); }
  // Fills the rows of `block.window_units` for those of the words that have none yet.
  void compute_units(WordBlock& block, const SlotList& words) const;

 private:
  // Also leaves the units in `block.codes`. `end` is the end of the whole list of slots, and limits
  // prefetching.
  void compute_units(WordBlock& block, const Slot* slots, size_t count, const Slot* end) const;

  const float gain_;  // The scale of the first layer's 16-bit sums.
  const bool rows_are_embeddings_;
  const ScoringLayers layers_;
  const Activation pooling_;
  const RecordRows rows_;
};

}  // namespace hinshi
