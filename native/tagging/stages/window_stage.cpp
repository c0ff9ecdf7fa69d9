#include "tagging/stages/window_stage.hpp"

namespace hinshi {

WindowStage::WindowStage(const StageInputs& from)
    : gain_(read_gain(from.tensors, "window.gain")),
      rows_are_embeddings_(!from.embedding.has_layers()),
      layers_(from, "window", std::nullopt),
      pooling_(from.tensors, "window.layers.0.units", layers_.first_shape(), gain_),
      rows_(from.tensors, "window", from.embedding, from.radius_of("window"),
            layers_.first_shape().width(), gain_, from.layout) {
  require(!rows_are_embeddings_ || from.embedding.units() == rows_.places() * rows_.width(),
          "embedding.boundary has the wrong size");
  from.layout.window_units = units();
}

void WindowStage::write_records(const NewWords& words, Block& block) const {
  rows_.compute(words, block);
  for (size_t i = 0; rows_are_embeddings_ && i < words.count; ++i) {
    std::transform(words.sums[i], words.sums[i] + rows_.places() * rows_.width(), block.outputs[i],
                   [gain = gain_](float value) { return value * gain; });
  }
  rows_.store(words, block);
}

void WindowStage::add_scores(Block& block, const Slots& words) const {
  in_parts(words, [&](const Slot* slots, size_t count) {
    compute_units(block, slots, count, words.end());
    layers_.add_output(block, slots, count);
  });
}

void WindowStage::compute_units(Block& block, const Slots& words) const {
  Slots lacking;
  for (const Slot slot : words) lacking.add_if(!block.has_window_units[slot], slot);
  in_parts(lacking, [&](const Slot* slots, size_t count) {
    compute_units(block, slots, count, lacking.end());
  });
}

void WindowStage::compute_units(Block& block, const Slot* slots, size_t count,
                                const Slot* end) const {
  for (size_t i = 0; i < count; ++i) rows_.sum(block, slots + i, end, block.sums[i]);
  block.kernels.pool_sums(pooling_.pooling(), block.sums, count, block.codes);
  layers_.run_hidden(block, count);
  for (size_t i = 0; i < count; ++i) {
    copy_lanes(block.codes[i], units(), block.window_units[slots[i]]);
    block.has_window_units[slots[i]] = true;
  }
}

}  // namespace hinshi
