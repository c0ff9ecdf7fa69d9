// A word's embedding: the sum of table rows, found by its attributes, and a residual layer.
#pragma once

#include "tagging/block.hpp"

namespace hinshi {

class Embedding {
 public:
  Embedding(const Tensors& tensors, NetworkLayout& layout);

  size_t units() const { return boundary_.size(); }
  // Without them, as in the paper, the sum is itself the window stage's rows.
  bool has_layers() const { return has_layers_; }

  void prefetch_indexes(const Attributes& attributes) const;
  void embed(NewWords& words, Block& block) const;
  // The places before and after a sentence, as the one word of `words`.
  void embed_boundary(NewWords& words, Block& block) const;

 private:
  struct Part {
    Attribute attribute;
    size_t offset;  // where its rows are added
    Table table;
  };

  void run_layers(NewWords& words, Block& block) const;

  std::vector<Part> parts_;
  Array<float> boundary_;
  bool has_layers_;
  Activation input_, output_;
  Layer mix_;
  Dense unmix_;
};

}  // namespace hinshi
