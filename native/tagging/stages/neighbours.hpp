// The input of the context stage, and of the head at the fast effort. It concatenates three parts,
// each of them optional: the window stage's units for the words around a word, their embeddings,
// and the mean of the sentence's embeddings.
#pragma once

#include "tagging/stages/window_stage.hpp"

namespace hinshi {

class Neighbours : public InputReader {
 public:
  Neighbours(const NetworkParts& parts, const std::string& name, const WindowStage& window);

  size_t width() const override {
    const size_t embedding_count = embedding_positions_ + (has_mean_ ? 1 : 0);
    return unit_positions_ * window_.units() + embedding_count * embedding_units_;
  }
  void prepare(WordBlock& block, const SlotList& words) const override;
  void read(WordBlock& block, const Slot* slots, size_t count) const override;

 private:
  void prefetch_embeddings(const WordBlock& block, const SlotList& words) const;
  void write_mean(WordBlock& block, WordBlock::Sentence sentence, uint8_t* mean) const;

  const WindowStage& window_;
  size_t embedding_units_;
  size_t unit_positions_;
  size_t embedding_positions_;
  bool has_mean_;
  std::vector<uint8_t> boundary_units_;
};

}  // namespace hinshi
