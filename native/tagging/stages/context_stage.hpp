// Hidden layers over more words than the window stage sees, and over the sentence's mean.
#pragma once

#include "tagging/stages/neighbours.hpp"

namespace hinshi {

class ContextStage : public Stage {
 public:
  ContextStage(const StageInputs& from, const WindowStage& window)
      : neighbours_(from, "context.neighbours", window),
        layers_(from, "context", neighbours_.width()) {}

  void add_scores(Block& block, const Slots& words) const override {
    neighbours_.prepare(block, words);
    in_parts(words, [&](const Slot* slots, size_t count) {
      neighbours_.read(block, slots, count);
      layers_.run_hidden(block, count);
      layers_.add_output(block, slots, count);
    });
  }

 private:
  const Neighbours neighbours_;
  const ScoringLayers layers_;
};

}  // namespace hinshi
