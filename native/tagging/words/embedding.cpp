#include "tagging/words/embedding.hpp"

#include <functional>

namespace hinshi {

Embedding::Embedding(const Tensors& tensors, NetworkLayout& layout)
    : boundary_(tensors.vector<float>("embedding.boundary")),
      has_layers_(tensors.has("embedding.unmix.weights")) {
  const auto places = tensors.matrix<int32_t>("embedding.tables", Tensors::kAnySize, 2);
  for (size_t at = 0; at < places.rows(); ++at) {
    const int32_t attribute = places.row(at)[0], offset = places.row(at)[1];
    const Table table(tensors, "embedding.table" + std::to_string(at));
    require(attribute >= 0 && attribute < int32_t{kAmbiguityClass} && offset >= 0 &&
                offset + table.rows.columns() <= units(),
            "embedding.tables is out of range");
    parts_.push_back({static_cast<Attribute>(attribute), size_t(offset), table});
  }
  layout.fit(units());
  if (!has_layers_) return;
  input_ = Activation(tensors, "embedding.input", units());
  mix_ = Layer(tensors, "embedding.mix", units());
  unmix_ = Dense(tensors, "embedding.unmix", mix_.units(), units());
  output_ = Activation(tensors, "embedding.output", units());
  layout.fit(mix_.units());
  require(layout.take(whole_lanes(units())) == kEmbeddingAt, "the embedding must come first");
}

void Embedding::prefetch_indexes(const Attributes& attributes) const {
  for (const Part& part : parts_) part.table.index.prefetch_start(attributes[part.attribute]);
}

// In three passes, so that the cache misses of all words overlap.
void Embedding::embed(NewWords& words, Block& block) const {
  for (size_t i = 0; i < words.count; ++i) {
    for (const Part& part : parts_)
      part.table.index.prefetch_key(words.attributes[i][part.attribute]);
  }
  block.found.resize(std::max(block.found.size(), words.count * parts_.size()));
  uint32_t* row = block.found.data();
  for (size_t i = 0; i < words.count; ++i) {
    for (const auto& [attribute, offset, table] : parts_) {
      const uint32_t at = *row++ = table.index.find(words.attributes[i][attribute]);
      if (at != KeyIndex::kAbsent) table.prefetch_row(at);
    }
  }
  row = block.found.data();
  for (size_t i = 0; i < words.count; ++i) {
    std::fill_n(words.sums[i], units(), 0.0f);
    for (const auto& [attribute, offset, table] : parts_) {
      table.add_row(block.kernels, *row++, 1, words.sums[i] + offset);
    }
  }
  run_layers(words, block);
}

void Embedding::embed_boundary(NewWords& words, Block& block) const {
  std::copy(boundary_.begin(), boundary_.end(), words.sums[0]);
  run_layers(words, block);
}

void Embedding::run_layers(NewWords& words, Block& block) const {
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
  for (size_t i = 0; i < words.count; ++i)
    copy_lanes(words.codes[i], units(), words.records[i] + kEmbeddingAt);
}

}  // namespace hinshi
