#include "tagging/stages/exit_gate.hpp"

namespace hinshi {

ExitGate::ExitGate(const StageInputs& from)
    : keys_(from.tensors, "word.gate.keys", from.embedding.units(), kGateWidth),
      queries_(from.tensors, "word.gate.query", from.embedding.units(), kGateWidth + 1),
      key_units_(from.tensors, "word.gate.key_units", kGateWidth),
      query_of_tag_(from.tensors.matrix<float>("word.gate.query_of_tag", from.pairs.score_count(),
                                               kGateWidth + 1)),
      upos_count_(from.pairs.class_count(kUpos)),
      gain_(from.score_gain * kFraction) {
  from.layout.reach_to(kGateRadius);
  from.layout.fit(kGateWidth + 1);
  const Pooling codes = key_units_.pooling();
  for (size_t at = 0; at < kGateWidth; ++at) {
    require(codes.offset[at] >= 0 && codes.offset[at] <= kTopCode,
            "word.gate.key_units.offset is out of range");
    weight_gains_[at] = gain_ / codes.gain[at];
    code_of_zero_[at] = static_cast<int16_t>(codes.offset[at]);
  }
}

void ExitGate::write_keys(const NewWords& words, Block& block) const {
  block.kernels.multiply(keys_.matrix(), words.codes, words.count, block.outputs);
  block.kernels.pool_floats(key_units_.pooling(), block.outputs, words.count, block.codes);
  for (size_t i = 0; i < words.count; ++i) {
    std::memcpy(words.records[i] + kGateRows.keys_at, block.codes[i], kGateWidth);
  }
  block.kernels.multiply(queries_.matrix(), words.codes, words.count, block.outputs);
}

void ExitGate::write_query(const Kernels& kernels, float* query, Ranking best, uint8_t* record,
                           RecordHeader& header) const {
  const float* of_upos = query_of_tag_.row(best.upos);
  const float* of_xpos = query_of_tag_.row(upos_count_ + best.xpos);
  const auto finished = [&](size_t at) { return query[at] + of_upos[at] + of_xpos[at]; };
  for (size_t at = 0; at < kGateWidth; ++at) query[at] = finished(at) * weight_gains_[at];
  auto* weights = reinterpret_cast<int8_t*>(record + kGateRows.query_at);
  header.gate_multiplier = kernels.quantise(query, kGateWidth, weights);
  int32_t match_of_zeros = 0;
  for (size_t at = 0; at < kGateWidth; ++at) match_of_zeros += weights[at] * code_of_zero_[at];
  // In this order, a NaN from a damaged model becomes a bound.
  const float constant = std::min(1e8f, std::max(-1e8f, finished(kGateWidth) * gain_));
  header.gate_constant = static_cast<int32_t>(constant) - match_of_zeros * header.gate_multiplier;
}

}  // namespace hinshi
