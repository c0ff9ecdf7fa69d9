#include "tagging/stages/head.hpp"

#include <functional>

namespace hinshi {

Head::Head(const NetworkParts& parts, const std::string& name, const InputReader& reader)
    : reader_(reader),
      hidden_(parts.tensors, name + ".hidden", reader.width()),
      of_pairs_(parts.tensors.matrix<float>(name + ".pairs", parts.pairs.size(), hidden_.units())),
      outputs_(parts.pairs.size()) {
  parts.layout.include_width(hidden_.units());
  for (Pair pair = 0; pair < parts.pairs.size(); ++pair) {
    const auto& analyses = parts.pairs.analyses(pair);
    if (analyses.size() == 1) continue;
    outputs_[pair] = Dense(parts.tensors, name + ".output", hidden_.units(), analyses);
    parts.layout.include_width(analyses.size());
  }
}

void Head::run_hidden(WordBlock& block, const Slot* slots, const Pair* pairs, size_t count) const {
  reader_.read(block, slots, count);
  block.kernels.multiply(hidden_.dense.matrix(), block.codes, count, block.outputs);
  for (size_t i = 0; i < count; ++i) {
    float* sums = block.outputs[i];
    std::transform(sums, sums + hidden_.units(), of_pairs_.row(pairs[i]), sums, std::plus<>());
  }
  block.kernels.pool_floats(hidden_.activation.pooling(), block.outputs, count, block.codes);
}

}  // namespace hinshi
