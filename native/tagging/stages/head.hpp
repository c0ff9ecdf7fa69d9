// The head, which scores the analyses that have a word's pair: its features, mostly.
#pragma once

#include "tagging/stages/stage.hpp"

namespace hinshi {

class Head {
 public:
  // The reader must outlive it.
  Head(const StageInputs& from, const std::string& name, const Reader& reader);

  // Must come first, for all the words that are to be scored.
  void prepare(Block& block, const Slots& words) const { reader_.prepare(block, words); }
  // Leaves the hidden layer of up to kScratchRows words in `block.codes`.
  void run_hidden(Block& block, const Slot* slots, const Pair* pairs, size_t count) const;
  // From one of those rows, a score for each analysis of the pair. They last until the next call.
  float* score(Block& block, size_t row, Pair pair) const {
    block.kernels.multiply(outputs_[pair].matrix(), block.codes.from(row), 1, block.outputs);
    return block.outputs[0];
  }

 private:
  const Reader& reader_;
  const Layer hidden_;
  const Array<float> of_pairs_;  // what each pair adds to the hidden layer
  std::vector<Dense> outputs_;   // for each pair that has a choice
};

}  // namespace hinshi
