#include "tagging/stages/neighbours.hpp"

namespace hinshi {

Neighbours::Neighbours(const NetworkParts& parts, const std::string& name,
                       const WindowStage& window)
    : window_(window), embedding_units_(parts.embedding.units()) {
  // The shape has a radius for the units, a radius for the embeddings, and a flag for the mean.
  const auto shape = parts.tensors.vector<int32_t>(name + ".shape", 3);
  const auto window_size = [&](int32_t radius) {
    constexpr int32_t kUnused = -1;
    return radius == kUnused ? 0 : 2 * parts.layout.include_radius(radius) + 1;
  };
  unit_positions_ = window_size(shape[0]);
  embedding_positions_ = window_size(shape[1]);
  has_mean_ = shape[2] != 0;
  const bool reads_embeddings = embedding_positions_ > 0 || has_mean_;
  require(parts.embedding.has_layers() || !reads_embeddings, name + " needs the word layers");
  parts.layout.include_width(width());
  // Beyond a sentence's ends the units are zero, and the code for zero is the offset.
  const Pooling codes = window.last_activation().pooling();
  for (size_t index = 0; index < round_up_to_lanes(codes.units); ++index) {
    require(codes.offset[index] >= 0 && codes.offset[index] <= kMaxCode,
            "the window stage's offsets are out of range");
    boundary_units_.push_back(static_cast<uint8_t>(codes.offset[index]));
  }
}

void Neighbours::prefetch_embeddings(const WordBlock& block, const SlotList& words) const {
  const auto radius = static_cast<Slot>(embedding_positions_ / 2);
  Slot next = 0;
  for (const Slot slot : words) {
    const WordBlock::Sentence& sentence = block.sentences[block.sentence_of[slot]];
    const Slot end = has_mean_ ? sentence.end : slot + radius + 1;
    next = std::max(next, has_mean_ ? sentence.begin : slot - radius);
    for (; next < end; ++next) prefetch(block.embedding(next));
  }
}

void Neighbours::prepare(WordBlock& block, const SlotList& words) const {
  prefetch_embeddings(block, words);
  if (!unit_positions_) return;
  SlotList neighbours;
  Slot next = 0;
  const auto radius = static_cast<Slot>(unit_positions_ / 2);
  for (const Slot slot : words) {
    const WordBlock::Sentence& sentence = block.sentences[block.sentence_of[slot]];
    next = std::max({next, slot - radius, sentence.begin});
    while (next < sentence.end && next <= slot + radius) neighbours.add(next++);
  }
  window_.compute_units(block, neighbours);
}

void Neighbours::read(WordBlock& block, const Slot* slots, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    uint8_t* input = block.codes[i];
    for (size_t position = 0; position < unit_positions_; ++position) {
      const Slot neighbour = slots[i] + position - unit_positions_ / 2;
      const uint8_t* units = block.has_window_units[neighbour] ? block.window_units[neighbour]
                                                               : boundary_units_.data();
      input = copy_lanes(units, window_.units(), input);
    }
    for (size_t position = 0; position < embedding_positions_; ++position) {
      input = copy_lanes(block.embedding(slots[i] + position - embedding_positions_ / 2),
                         embedding_units_, input);
    }
    if (!has_mean_) continue;
    const size_t sentence = block.sentence_of[slots[i]];
    // The previous row has the mean already, if it is of the same sentence.
    if (i > 0 && sentence == block.sentence_of[slots[i - 1]]) {
      copy_lanes(block.codes[i - 1] + width() - embedding_units_, embedding_units_, input);
    } else {
      write_mean(block, block.sentences[sentence], input);
    }
  }
}

void Neighbours::write_mean(WordBlock& block, WordBlock::Sentence sentence, uint8_t* mean) const {
  static_assert(kBlockSlots * kMaxCode <= UINT16_MAX);
  const size_t units = embedding_units_;
  uint16_t* __restrict sums = block.mean_sums.data();
  std::fill_n(sums, units, 0);
  for (Slot slot = sentence.begin; slot < sentence.end; ++slot) {
    const uint8_t* __restrict codes = block.embedding(slot);
    for (size_t index = 0; index < units; ++index) sums[index] += codes[index];
  }
  const float inverse_length = 1.0f / (sentence.end - sentence.begin);
  std::transform(sums, sums + units, mean, [inverse_length](uint16_t sum) {
    return static_cast<uint8_t>(sum * inverse_length + 0.5f);
  });
}

}  // namespace hinshi
