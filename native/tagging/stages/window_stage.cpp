#include "tagging/stages/window_stage.hpp"

namespace hinshi {

WindowStage::WindowStage(const NetworkParts& parts)
    : gain_(read_gain(parts.tensors, "window.gain")),
      rows_are_embeddings_(!parts.embedding.has_layers()),
      layers_(parts, "window", std::nullopt),
      pooling_(parts.tensors, "window.layers.0.units", layers_.first_shape(), gain_),
      rows_(parts.tensors, "window", parts.embedding, parts.radius_of("window"),
            layers_.first_shape().width(), gain_, parts.layout) {
  require(!rows_are_embeddings_ || parts.embedding.units() == rows_.positions() * rows_.width(),
          "embedding.boundary has the wrong size");
  parts.layout.window_units = units();
}

void WindowStage::write_records(const NewWords& words, WordBlock& block) const {
  rows_.compute(words, block);
  if (rows_are_embeddings_) {
    for (size_t i = 0; i < words.count; ++i) {
      std::transform(words.sums[i], words.sums[i] + rows_.positions() * rows_.width(),
                     block.outputs[i], [gain = gain_](float value) { return value * gain; });
    }
  }
  rows_.store(words, block);
}

void WindowStage::add_scores(WordBlock& block, const SlotList& words) const {
  for_each_batch(words, [&](const Slot* slots, size_t count) {
    compute_units(block, slots, count, words.end());
    layers_.add_output(block, slots, count);
  });
}

void WindowStage::compute_units(WordBlock& block, const SlotList& words) const {
  SlotList missing;
  for (const Slot slot : words) missing.add_if(!block.has_window_units[slot], slot);
  for_each_batch(missing, [&](const Slot* slots, size_t count) {
    compute_units(block, slots, count, missing.end());
  });
}

void WindowStage::compute_units(WordBlock& block, const Slot* slots, size_t count,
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
