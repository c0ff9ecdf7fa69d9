// The hidden layers: a first look at the words that a glance leaves in doubt, then a second.
#pragma once

#include "tagging/block.hpp"

namespace hinshi {

class Looks {
 public:
  Looks(const Network& network, const Kernels& kernels);

  // Takes a block with the scores of the linear part, and leaves its scores, rankings and looks.
  void run(Block& block);

 private:
  void rank_and_keep_unsure(Block& block, Look look, int32_t margin);
  void first_look(Block& block);
  void second_look(Block& block);
  void compute_hidden(const Block& block, const Slot* slots, size_t count);
  void gather_context(const Block& block, Slot slot, uint8_t* input);
  void summarise(const Block& block, Block::Sentence sentence);
  void run_layers(const LookLayers& look, size_t count);
  void add_output(const LookLayers& look, Block& block, const Slot* slots, size_t count);

  const Network& network_;
  const Kernels& kernels_;
  std::vector<Slot> unsure_, neighbours_;
  std::array<bool, Block::kSlots> has_hidden_;
  Scratch<uint8_t> codes_;
  Scratch<int16_t> sums_;
  Scratch<float> outputs_;
  std::vector<uint8_t> hidden_, boundary_hidden_, summary_;
  std::vector<uint16_t> summary_sums_;
};

}  // namespace hinshi
