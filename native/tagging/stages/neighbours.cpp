#include "tagging/stages/neighbours.hpp"

namespace hinshi {

Neighbours::Neighbours(const StageInputs& from, const std::string& name, const WindowStage& window)
    : window_(window), embedding_units_(from.embedding.units()) {
  const auto shape = from.tensors.vector<int32_t>(name + ".shape", 3);
  const auto places = [&](int32_t radius) {
    return radius == -1 ? 0 : 2 * from.layout.reach_to(radius) + 1;
  };
  unit_places_ = places(shape[0]);
  embedding_places_ = places(shape[1]);
  has_mean_ = shape[2] != 0;
  require(from.embedding.has_layers() || !(embedding_places_ || has_mean_),
          name + " needs the word layers");
  from.layout.fit(width());
  // Beyond a sentence's ends the units are zero, and the code for zero is the offset.
  const Pooling codes = window.last_activation().pooling();
  for (size_t at = 0; at < whole_lanes(codes.units); ++at) {
    require(codes.offset[at] >= 0 && codes.offset[at] <= kTopCode,
            "the window stage's offsets are out of range");
    boundary_units_.push_back(static_cast<uint8_t>(codes.offset[at]));
  }
}

void Neighbours::prefetch_embeddings(const Block& block, const Slots& words) const {
  const auto radius = static_cast<Slot>(embedding_places_ / 2);
  Slot next = 0;
  for (const Slot slot : words) {
    const Block::Sentence& sentence = block.sentences[block.sentence_of[slot]];
    const Slot end = has_mean_ ? sentence.end : slot + radius + 1;
    next = std::max(next, has_mean_ ? sentence.begin : slot - radius);
    for (; next < end; ++next) prefetch(block.embedding(next));
  }
}

void Neighbours::prepare(Block& block, const Slots& words) const {
  prefetch_embeddings(block, words);
  if (!unit_places_) return;
  Slots near;
  Slot next = 0;
  const auto radius = static_cast<Slot>(unit_places_ / 2);
  for (const Slot slot : words) {
    const Block::Sentence& sentence = block.sentences[block.sentence_of[slot]];
    next = std::max({next, slot - radius, sentence.begin});
    while (next < sentence.end && next <= slot + radius) near.add_if(true, next++);
  }
  window_.compute_units(block, near);
}

void Neighbours::read(Block& block, const Slot* slots, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    uint8_t* input = block.codes[i];
    for (size_t place = 0; place < unit_places_; ++place) {
      const Slot near = slots[i] + place - unit_places_ / 2;
      const uint8_t* units =
          block.has_window_units[near] ? block.window_units[near] : boundary_units_.data();
      input = copy_lanes(units, window_.units(), input);
    }
    for (size_t place = 0; place < embedding_places_; ++place) {
      input = copy_lanes(block.embedding(slots[i] + place - embedding_places_ / 2),
                         embedding_units_, input);
    }
    if (!has_mean_) continue;
    const size_t sentence = block.sentence_of[slots[i]];
    if (i && sentence == block.sentence_of[slots[i - 1]]) {
      copy_lanes(block.codes[i - 1] + width() - embedding_units_, embedding_units_, input);
    } else {
      write_mean(block, block.sentences[sentence], input);
    }
  }
}

void Neighbours::write_mean(Block& block, Block::Sentence sentence, uint8_t* mean) const {
  static_assert(kBlockSlots * kTopCode <= UINT16_MAX);
  const size_t units = embedding_units_;
  uint16_t* __restrict sums = block.mean_sums.data();
  std::fill_n(sums, units, 0);
  for (Slot slot = sentence.begin; slot < sentence.end; ++slot) {
    const uint8_t* __restrict codes = block.embedding(slot);
    for (size_t at = 0; at < units; ++at) sums[at] += codes[at];
  }
  const float share = 1.0f / (sentence.end - sentence.begin);
  std::transform(sums, sums + units, mean,
                 [share](uint16_t sum) { return static_cast<uint8_t>(sum * share + 0.5f); });
}

}  // namespace hinshi
