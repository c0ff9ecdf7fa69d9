#include "tagging/words/record_rows.hpp"

#include <cmath>

namespace hinshi {

RecordRows::RecordRows(const Tensors& tensors, const std::string& stage, const Embedding& embedding,
                       size_t radius, size_t width, float gain, NetworkLayout& layout)
    : gain_(gain), inverse_gain_(1 / gain), bias_(round_up_to_lanes(width)) {
  // A multiplier and the values, rounded up so that the next multiplier is aligned.
  const size_t stride = sizeof(int16_t) + (width + 1) / 2 * 2;
  // A row is written in whole lanes, so the last one needs more room than its stride.
  const size_t bytes = 2 * radius * stride + sizeof(int16_t) + round_up_to_lanes(width);
  rows_ = {layout.allocate(bytes), stride, radius, width, bias_.data()};
  layout.include_width(positions() * width);
  if (embedding.has_layers()) {
    dense_.emplace(tensors, stage + ".rows.dense", embedding.units(), positions() * width, gain);
  }
  if (tensors.has(stage + ".rows.direct.keys")) {
    direct_ = WeightTable(tensors, stage + ".rows.direct", positions() * width);
  }
  if (!tensors.has(stage + ".bias")) return;
  const auto bias = tensors.vector<float>(stage + ".bias", width);
  for (size_t index = 0; index < width; ++index) {
    const float scaled = std::round(bias[index] * gain);
    const bool fits = std::abs(scaled) <= INT16_MAX;  // False for NaN too.
    if (!fits) throw ModelError(stage + ".bias is out of range");
    bias_[index] = static_cast<int16_t>(scaled);
  }
}

void RecordRows::compute(const NewWords& words, WordBlock& block) const {
  uint32_t direct_rows[kScratchRows];
  for (size_t i = 0; i < words.count; ++i) {
    direct_rows[i] = direct_.index.find(words.attributes[i][kLower]);
    if (direct_rows[i] != KeyIndex::kAbsent) direct_.prefetch_row(direct_rows[i]);
    if (!dense_) std::fill_n(block.outputs[i], positions() * width(), 0.0f);
  }
  if (dense_) block.kernels.multiply(dense_->matrix(), words.codes, words.count, block.outputs);
  for (size_t i = 0; i < words.count; ++i) {
    direct_.add_row(block.kernels, direct_rows[i], gain_, block.outputs[i]);
  }
}

void RecordRows::store(const NewWords& words, WordBlock& block) const {
  for (size_t i = 0; i < words.count; ++i) {
    for (size_t position = 0; position < positions(); ++position) {
      auto* multiplier =
          reinterpret_cast<int16_t*>(words.records[i] + rows_.offset + position * rows_.stride);
      *multiplier = block.kernels.quantize(block.outputs[i] + position * width(), width(),
                                           reinterpret_cast<int8_t*>(multiplier + 1));
    }
  }
}

}  // namespace hinshi
