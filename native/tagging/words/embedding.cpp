#include "tagging/words/embedding.hpp"

#include <functional>

namespace hinshi {

Embedding::Embedding(const Tensors& tensors, NetworkLayout& layout)
    : boundary_(tensors.vector<float>("embedding.boundary")),
      has_layers_(tensors.has("embedding.unmix.weights")) {
  const auto table_list = tensors.matrix<int32_t>("embedding.tables", Tensors::kAnySize, 2);
  for (size_t index = 0; index < table_list.rows(); ++index) {
    const int32_t attribute = table_list.row(index)[0];
    const int32_t offset = table_list.row(index)[1];
    const WeightTable table(tensors, "embedding.table" + std::to_string(index));
    require(attribute >= 0 && attribute < int32_t{kAmbiguityClass} && offset >= 0 &&
                offset + table.rows.columns() <= units(),
            "embedding.tables is out of range");
    tables_.push_back({static_cast<Attribute>(attribute), size_t(offset), table});
  }
  layout.include_width(units());
  if (!has_layers_) return;
  input_ = Activation(tensors, "embedding.input", units());
  mix_ = Layer(tensors, "embedding.mix", units());
  unmix_ = Dense(tensors, "embedding.unmix", mix_.units(), units());
  output_ = Activation(tensors, "embedding.output", units());
  layout.include_width(mix_.units());
  const size_t record_offset = layout.allocate(round_up_to_lanes(units()));
  require(record_offset == kEmbeddingOffset, "the embedding must come first");
}

void Embedding::prefetch_indexes(const Attributes& attributes) const {
  for (const AttributeTable& entry : tables_) {
    entry.table.index.prefetch_start(attributes[entry.attribute]);
  }
}

// This works in three passes, so that the cache misses of all words overlap.
void Embedding::embed(NewWords& words, WordBlock& block) const {
  for (size_t i = 0; i < words.count; ++i) {
    for (const AttributeTable& entry : tables_) {
      entry.table.index.prefetch_key(words.attributes[i][entry.attribute]);
    }
  }
  block.table_rows.resize(std::max(block.table_rows.size(), words.count * tables_.size()));
  uint32_t* row = block.table_rows.data();
  for (size_t i = 0; i < words.count; ++i) {
    for (const auto& [attribute, offset, table] : tables_) {
      *row = table.index.find(words.attributes[i][attribute]);
      if (*row != KeyIndex::kAbsent) table.prefetch_row(*row);
      ++row;
    }
  }
  row = block.table_rows.data();
  for (size_t i = 0; i < words.count; ++i) {
    std::fill_n(words.sums[i], units(), 0.0f);
    for (const auto& [attribute, offset, table] : tables_) {
      table.add_row(block.kernels, *row++, /*gain=*/1, words.sums[i] + offset);
    }
  }
  run_layers(words, block);
}

void Embedding::embed_boundary(NewWords& words, WordBlock& block) const {
  std::copy(boundary_.begin(), boundary_.end(), words.sums[0]);
  run_layers(words, block);
}

void Embedding::run_layers(NewWords& words, WordBlock& block) const {
  if (!has_layers_) return;
  const Kernels& kernels = block.kernels;
  kernels.pool_floats(input_.pooling(), words.sums, words.count, block.codes);
  mix_.run(kernels, block.codes, words.count, block.outputs, block.codes);
  kernels.multiply(unmix_.matrix(), block.codes, words.count, block.outputs);
  for (size_t i = 0; i < words.count; ++i) {
    std::transform(words.sums[i], words.sums[i] + units(), block.outputs[i], block.outputs[i],
                   std::plus<>());
  }
  kernels.pool_floats(output_.pooling(), block.outputs, words.count, words.codes);
  for (size_t i = 0; i < words.count; ++i) {
    copy_lanes(words.codes[i], units(), words.records[i] + kEmbeddingOffset);
  }
}

}  // namespace hinshi
