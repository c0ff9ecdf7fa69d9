#include "tagging/stages/exit_gate.hpp"

namespace hinshi {

ExitGate::ExitGate(const NetworkParts& parts)
    : keys_(parts.tensors, "word.gate.keys", parts.embedding.units(), kGateWidth),
      queries_(parts.tensors, "word.gate.query", parts.embedding.units(), kGateWidth + 1),
      key_units_(parts.tensors, "word.gate.key_units", kGateWidth),
      query_of_tag_(parts.tensors.matrix<float>("word.gate.query_of_tag", parts.pairs.score_count(),
                                                kGateWidth + 1)),
      upos_count_(parts.pairs.class_count(kUpos)),
      gain_(parts.score_gain * kPrecision) {
  parts.layout.include_radius(kGateRadius);
  parts.layout.include_width(kGateWidth + 1);
  const Pooling codes = key_units_.pooling();
  for (size_t index = 0; index < kGateWidth; ++index) {
    require(codes.offset[index] >= 0 && codes.offset[index] <= kMaxCode,
            "word.gate.key_units.offset is out of range");
    weight_gains_[index] = gain_ / codes.gain[index];
    code_of_zero_[index] = static_cast<int16_t>(codes.offset[index]);
  }
}

void ExitGate::write_keys(const NewWords& words, WordBlock& block) const {
  block.kernels.multiply(keys_.matrix(), words.codes, words.count, block.outputs);
  block.kernels.pool_floats(key_units_.pooling(), block.outputs, words.count, block.codes);
  for (size_t i = 0; i < words.count; ++i) {
    std::memcpy(words.records[i] + kGateRows.keys_offset, block.codes[i], kGateWidth);
  }
  block.kernels.multiply(queries_.matrix(), words.codes, words.count, block.outputs);
}

void ExitGate::write_query(const Kernels& kernels, float* query, Ranking best, uint8_t* record,
                           RecordHeader& header) const {
  const float* of_upos = query_of_tag_.row(best.upos);
  const float* of_xpos = query_of_tag_.row(upos_count_ + best.xpos);
  const auto full_query = [&](size_t index) {
    return query[index] + of_upos[index] + of_xpos[index];
  };
  for (size_t index = 0; index < kGateWidth; ++index) {
    query[index] = full_query(index) * weight_gains_[index];
  }
  auto* weights = reinterpret_cast<int8_t*>(record + kGateRows.query_offset);
  header.gate_multiplier = kernels.quantize(query, kGateWidth, weights);
  // Codes have an offset, so the constant must cancel what the codes for 0 would contribute.
  int32_t match_of_zeros = 0;
  for (size_t index = 0; index < kGateWidth; ++index) {
    match_of_zeros += weights[index] * code_of_zero_[index];
  }
  // Unlike std::clamp, this also replaces a NaN from a damaged model.
  constexpr float kMaxConstant = 1e8f;
  const float constant =
      std::min(kMaxConstant, std::max(-kMaxConstant, full_query(kGateWidth) * gain_));
  header.gate_constant = static_cast<int32_t>(constant) - match_of_zeros * header.gate_multiplier;
}

}  // namespace hinshi
