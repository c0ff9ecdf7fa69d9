#include "tagging/words/record_rows.hpp"

#include <cmath>

namespace hinshi {

RecordRows::RecordRows(const Tensors& tensors, const std::string& stage, const Embedding& embedding,
                       size_t radius, size_t width, float gain, NetworkLayout& layout)
    : gain_(gain), unit_(1 / gain), bias_(whole_lanes(width)) {
  const size_t stride = (width + 3) / 2 * 2;
  // A row is written in whole lanes, so the last one needs more room than its stride.
  const size_t bytes = 2 * radius * stride + sizeof(int16_t) + whole_lanes(width);
  rows_ = {layout.take(bytes), stride, radius, width, bias_.data()};
  layout.fit(places() * width);
  if (embedding.has_layers()) {
    dense_.emplace(tensors, stage + ".rows.dense", embedding.units(), places() * width, gain);
  }
  if (tensors.has(stage + ".rows.direct.keys")) {
    direct_ = Table(tensors, stage + ".rows.direct", places() * width);
  }
  if (!tensors.has(stage + ".bias")) return;
  const auto bias = tensors.vector<float>(stage + ".bias", width);
  for (size_t at = 0; at < width; ++at) {
    const float scaled = std::round(bias[at] * gain);
    if (!(std::abs(scaled) <= INT16_MAX)) throw ModelError(stage + ".bias is out of range");
    bias_[at] = static_cast<int16_t>(scaled);
  }
}

void RecordRows::compute(const NewWords& words, Block& block) const {
  uint32_t direct_rows[kScratchRows];
  for (size_t i = 0; i < words.count; ++i) {
    direct_rows[i] = direct_.index.find(words.attributes[i][kLower]);
    if (direct_rows[i] != KeyIndex::kAbsent) direct_.prefetch_row(direct_rows[i]);
    if (!dense_) std::fill_n(block.outputs[i], places() * width(), 0.0f);
  }
  if (dense_) block.kernels.multiply(dense_->matrix(), words.codes, words.count, block.outputs);
  for (size_t i = 0; i < words.count; ++i)
    direct_.add_row(block.kernels, direct_rows[i], gain_, block.outputs[i]);
}

void RecordRows::store(const NewWords& words, Block& block) const {
  for (size_t i = 0; i < words.count; ++i) {
    for (size_t place = 0; place < places(); ++place) {
      auto* multiplier =
          reinterpret_cast<int16_t*>(words.records[i] + rows_.at + place * rows_.stride);
      *multiplier = block.kernels.quantise(block.outputs[i] + place * width(), width(),
                                           reinterpret_cast<int8_t*>(multiplier + 1));
    }
  }
}

}  // namespace hinshi
