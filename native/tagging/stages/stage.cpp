#include "tagging/stages/stage.hpp"

namespace hinshi {

ScoringLayers::ScoringLayers(const NetworkParts& parts, const std::string& stage,
                             std::optional<size_t> inputs)
    : shapes_(read_shapes(parts.tensors, stage + ".layers.shapes")) {
  for (size_t index = 0; index < shapes_.size(); ++index) {
    if (inputs) {
      layers_.emplace_back(parts.tensors, stage + ".layers." + std::to_string(index), *inputs,
                           shapes_[index]);
    }
    parts.layout.include_width(std::max(inputs.value_or(0), shapes_[index].width()));
    inputs = shapes_[index].units;
  }
  output_ =
      Dense(parts.tensors, stage + ".output", units(), parts.pairs.score_count(), parts.score_gain);
}

void ScoringLayers::add_output(WordBlock& block, const Slot* slots, size_t count) const {
  add_to_scores(output_, block, slots, count);
}

void add_to_scores(const Dense& output, WordBlock& block, const Slot* slots, size_t count) {
  block.kernels.multiply(output.matrix(), block.codes, count, block.outputs);
  for (size_t i = 0; i < count; ++i) {
    block.kernels.add_floats(block.outputs[i], output.outputs(), block.scores[slots[i]]);
  }
}

}  // namespace hinshi
