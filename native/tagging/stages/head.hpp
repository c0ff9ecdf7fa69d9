// The head scores the analyses that share a word's pair of tags. In effect, it predicts features.
#pragma once

#include "tagging/stages/stage.hpp"

namespace hinshi {

class Head {
 public:
  // The reader must outlive the head.
  Head(const NetworkParts& parts, const std::string& name, const InputReader& reader);

  // Call this first, with all the words that will be scored.
  void prepare(WordBlock& block, const SlotList& words) const { reader_.prepare(block, words); }
  // Runs the hidden layer for at most kScratchRows words, into the rows of `block.codes`.
  void run_hidden(WordBlock& block, const Slot* slots, const Pair* pairs, size_t count) const;
  // Runs the output layer on one of those rows. Returns a score for each analysis of the pair. The
  // scores are valid until the next call.
  float* score(WordBlock& block, size_t row, Pair pair) const {
    block.kernels.multiply(outputs_[pair].matrix(), block.codes.from_row(row), 1, block.outputs);
    return block.outputs[0];
  }

 private:
  const InputReader& reader_;
  const Layer hidden_;
  const Array<float> of_pairs_;  // What each pair adds to the hidden layer.
  std::vector<Dense> outputs_;   // One for each pair. It is empty if the pair has one analysis.
};

}  // namespace hinshi
