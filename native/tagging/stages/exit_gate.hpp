// The exit gate: how far a word's neighbours bear out the tags that the word stage gives it. It is
// the word's query times their keys, and is added to the word stage's margin.
#pragma once

#include "tagging/stages/stage.hpp"

namespace hinshi {

class ExitGate {
 public:
  explicit ExitGate(const StageInputs& from);

  // Writes the words' keys, and leaves their queries in `block.outputs`.
  void write_keys(const NewWords& words, Block& block) const;
  // Finishes one of those queries for the word's best tags, and writes it.
  void write_query(const Kernels& kernels, float* query, Ranking best, uint8_t* record,
                   RecordHeader& header) const;

  // `match` is the query's weights times the codes of the keys.
  static int32_t added_margin(const RecordHeader& header, int32_t match) {
    constexpr int32_t kMost = 8000;  // leaves room in a 16-bit score
    return std::clamp((match * header.gate_multiplier + header.gate_constant) / kFraction, -kMost,
                      kMost);
  }

 private:
  // A query's weights are in this fraction of a score's unit.
  static constexpr int32_t kFraction = 16;

  Dense keys_, queries_;  // A query has a last output for the constant term.
  Activation key_units_;
  Array<float> query_of_tag_;
  size_t upos_count_;
  float gain_;
  std::array<float, kGateWidth> weight_gains_;
  std::array<int16_t, kGateWidth> code_of_zero_;
};

}  // namespace hinshi
