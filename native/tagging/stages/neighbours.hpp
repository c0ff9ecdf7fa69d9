// A layer's input: the window stage's units and the embeddings around a word, and the mean of its
// sentence's embeddings. Any of the three may be left out.
#pragma once

#include "tagging/stages/window_stage.hpp"

namespace hinshi {

class Neighbours : public Reader {
 public:
  Neighbours(const StageInputs& from, const std::string& name, const WindowStage& window);

  size_t width() const override {
    return unit_places_ * window_.units() + (embedding_places_ + has_mean_) * embedding_units_;
  }
  void prepare(Block& block, const Slots& words) const override;
  void read(Block& block, const Slot* slots, size_t count) const override;

 private:
  void prefetch_embeddings(const Block& block, const Slots& words) const;
  void write_mean(Block& block, Block::Sentence sentence, uint8_t* mean) const;

  const WindowStage& window_;
  size_t embedding_units_, unit_places_, embedding_places_;
  bool has_mean_;
  std::vector<uint8_t> boundary_units_;
};

}  // namespace hinshi
