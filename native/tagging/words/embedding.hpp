// Computes word embeddings. An embedding is the sum of one table row for each of the word's
// attributes. A residual layer may then mix it.
#pragma once

#include "tagging/block.hpp"

namespace hinshi {

class Embedding {
 public:
  Embedding(const Tensors& tensors, NetworkLayout& layout);

  size_t units() const { return boundary_.size(); }
  // Whether there is a residual layer. If not, as in the paper, the sum itself holds the word's
  // rows for the window stage.
  bool has_layers() const { return has_layers_; }

  void prefetch_indexes(const Attributes& attributes) const;
  void embed(NewWords& words, WordBlock& block) const;
  // Embeds the boundary word, which must be the only one in `words`.
  void embed_boundary(NewWords& words, WordBlock& block) const;

 private:
  struct AttributeTable {
    Attribute attribute;
    size_t offset;  // The first unit of the embedding that the table's rows are added to.
    WeightTable table;
  };

  void run_layers(NewWords& words, WordBlock& block) const;

  std::vector<AttributeTable> tables_;
  Array<float> boundary_;
  bool has_layers_;
  Activation input_;
  Activation output_;
  Layer mix_;
  Dense unmix_;
};

}  // namespace hinshi
