// A glance at each word, a first look at those that it leaves in doubt, and then a second.
#pragma once

#include "tagging/block.hpp"

namespace hinshi {

class Looks {
 public:
  Looks(const Network& network, const Kernels& kernels);

  void sum_linear_rows(Block& block, const Block::Slots& slots);
  void glance(Block& block);
  // In place of those two, where records hold the glance's verdict. A sure word gets only its pair.
  void recall_glance(Block& block);
  // Leaves scores, rankings, looks and pairs. A pair is kNoPair where it must be searched for.
  void look_closer(Block& block);
  // Scores the words that `recall_glance` was sure of, which only a confidence needs.
  void score_recalled(Block& block);

 private:
  void sum_window(const WindowRows& window, const Block& block, const Slot* slot, const Slot* end,
                  int16_t* sums) const;
  void rank_and_keep_unsure(Block& block, Look look, int32_t margin);
  void first_look(Block& block);
  void second_look(Block& block);
  void compute_hidden(const Block& block, const Slot* slots, size_t count, const Slot* end);
  void gather_context(const Block& block, Slot slot, uint8_t* input);
  void summarise(const Block& block, Block::Sentence sentence);
  void run_layers(const LookLayers& look, size_t count);
  void add_output(const LookLayers& look, Block& block, const Slot* slots, size_t count);

  const Network& network_;
  const Kernels& kernels_;
  Block::Slots unsure_, neighbours_;
  std::array<int32_t, Block::kSlots> matches_{};
  std::array<bool, Block::kSlots> has_hidden_;
  Scratch<uint8_t> codes_;
  Scratch<int16_t> sums_;
  Scratch<float> outputs_;
  Scratch<uint8_t> hidden_;
  std::vector<uint8_t> boundary_hidden_, summary_;
  std::vector<uint16_t> summary_sums_;
};

}  // namespace hinshi
