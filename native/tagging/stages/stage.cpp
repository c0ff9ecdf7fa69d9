#include "tagging/stages/stage.hpp"

namespace hinshi {

ScoringLayers::ScoringLayers(const StageInputs& from, const std::string& stage,
                             std::optional<size_t> inputs)
    : shapes_(read_shapes(from.tensors, stage + ".layers.shapes")) {
  for (size_t at = 0; at < shapes_.size(); ++at) {
    if (inputs)
      layers_.emplace_back(from.tensors, stage + ".layers." + std::to_string(at), *inputs,
                           shapes_[at]);
    from.layout.fit(std::max(inputs.value_or(0), shapes_[at].width()));
    inputs = shapes_[at].units;
  }
  output_ =
      Dense(from.tensors, stage + ".output", units(), from.pairs.score_count(), from.score_gain);
}

void ScoringLayers::add_output(Block& block, const Slot* slots, size_t count) const {
  add_to_scores(output_, block, slots, count);
}

void add_to_scores(const Dense& output, Block& block, const Slot* slots, size_t count) {
  block.kernels.multiply(output.matrix(), block.codes, count, block.outputs);
  for (size_t i = 0; i < count; ++i) {
    block.kernels.add_floats(block.outputs[i], output.outputs(), block.scores[slots[i]]);
  }
}

}  // namespace hinshi
