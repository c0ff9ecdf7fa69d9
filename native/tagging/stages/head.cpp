#include "tagging/stages/head.hpp"

#include <functional>

namespace hinshi {

Head::Head(const StageInputs& from, const std::string& name, const Reader& reader)
    : reader_(reader),
      hidden_(from.tensors, name + ".hidden", reader.width()),
      of_pairs_(from.tensors.matrix<float>(name + ".pairs", from.pairs.size(), hidden_.units())),
      outputs_(from.pairs.size()) {
  from.layout.fit(hidden_.units());
  for (Pair pair = 0; pair < from.pairs.size(); ++pair) {
    const auto& analyses = from.pairs.analyses(pair);
    if (analyses.size() == 1) continue;
    outputs_[pair] = Dense(from.tensors, name + ".output", hidden_.units(), analyses);
    from.layout.fit(analyses.size());
  }
}

void Head::run_hidden(Block& block, const Slot* slots, const Pair* pairs, size_t count) const {
  reader_.read(block, slots, count);
  block.kernels.multiply(hidden_.dense.matrix(), block.codes, count, block.outputs);
  for (size_t i = 0; i < count; ++i) {
    float* sums = block.outputs[i];
    std::transform(sums, sums + hidden_.units(), of_pairs_.row(pairs[i]), sums, std::plus<>());
  }
  block.kernels.pool_floats(hidden_.activation.pooling(), block.outputs, count, block.codes);
}

}  // namespace hinshi
