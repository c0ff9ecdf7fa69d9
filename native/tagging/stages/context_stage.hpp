// The last stage at the fast effort. Its hidden layers read more words than the window stage does,
// and the mean of the sentence's embeddings.
#pragma once

#include "tagging/stages/neighbours.hpp"

namespace hinshi {

class ContextStage : public Stage {
 public:
  ContextStage(const NetworkParts& parts, const WindowStage& window)
      : neighbours_(parts, "context.neighbours", window),
        layers_(parts, "context", neighbours_.width()) {}

  void add_scores(WordBlock& block, const SlotList& words) const override {
    neighbours_.prepare(block, words);
    for_each_batch(words, [&](const Slot* slots, size_t count) {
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
