// The paper's network: pooling layers over a window of words, whose first is a sum of their rows.
#pragma once

#include "tagging/stages/stage.hpp"
#include "tagging/words/record_rows.hpp"

namespace hinshi {

class WindowStage : public Stage {
 public:
  explicit WindowStage(const StageInputs& from);

  void write_records(const NewWords& words, Block& block) const override;
  void add_scores(Block& block, const Slots& words) const override;

  size_t units() const { return layers_.units(); }
  const Activation& last_activation() const { return layers_.last_activation(pooling_); }
  // Fills `block.window_units` for words that have none yet.
  void compute_units(Block& block, const Slots& words) const;

 private:
  // Also leaves them in `block.codes`. `end` is that of the list which `slots` is part of.
  void compute_units(Block& block, const Slot* slots, size_t count, const Slot* end) const;

  const float gain_;  // of the first layer's 16-bit sums
  const bool rows_are_embeddings_;
  const ScoringLayers layers_;
  const Activation pooling_;
  const RecordRows rows_;
};

}  // namespace hinshi
