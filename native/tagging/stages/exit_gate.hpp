// The exit gate estimates whether a word's neighbours support the tags that the word stage gave it.
// It multiplies the word's query by the neighbours' keys, and adds the result to the word's margin.
// Queries and keys are in the records, so the gate costs one short dot product for each token.
#pragma once

#include "tagging/stages/stage.hpp"

namespace hinshi {

class ExitGate {
 public:
  explicit ExitGate(const NetworkParts& parts);

  // Writes the words' keys to their records, and leaves their partial queries in `block.outputs`.
  void write_keys(const NewWords& words, WordBlock& block) const;
  // Adds the terms for the word's best tags to a partial query, and writes it to the record.
  void write_query(const Kernels& kernels, float* query, Ranking best, uint8_t* record,
                   RecordHeader& header) const;

  // Returns what the gate adds to a word's margin. `match` comes from `Kernels::match_keys`.
  static int32_t added_margin(const RecordHeader& header, int32_t match) {
    constexpr int32_t kMaxAdded = 8000;  // It is added to 16-bit scores, which must not overflow.
    const int32_t added = (match * header.gate_multiplier + header.gate_constant) / kPrecision;
    return std::clamp(added, -kMaxAdded, kMaxAdded);
  }

 private:
  // A query's weights are integers, on a scale that is this many times as fine as that of scores.
  static constexpr int32_t kPrecision = 16;

  Dense keys_;
  Dense queries_;  // It has one extra output, for the constant term.
  Activation key_units_;
  Array<float> query_of_tag_;
  size_t upos_count_;
  float gain_;
  std::array<float, kGateWidth> weight_gains_;
  std::array<int16_t, kGateWidth> code_of_zero_;
};

}  // namespace hinshi
