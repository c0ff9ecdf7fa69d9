// A stage of the cascade. Each adds to the scores of the words that those before it left in doubt.
#pragma once

#include "tagging/words/embedding.hpp"

namespace hinshi {

// What every stage is built from.
struct StageInputs {
  const Tensors& tensors;
  const PairSet& pairs;
  const Embedding& embedding;
  float score_gain;  // Scores are 16-bit integers: the real values times this.
  NetworkLayout& layout;

  size_t radius_of(const std::string& stage) const {
    return layout.reach_to(tensors.vector<int32_t>(stage + ".radius", 1)[0]);
  }
};

class Stage {
 public:
  virtual ~Stage() = default;

  // Writes the stage's part of the words' records.
  virtual void write_records(const NewWords&, Block&) const {}
  virtual void add_scores(Block& block, const Slots& words) const = 0;
};

// Gives a layer its input: codes that describe a word in its sentence.
class Reader {
 public:
  virtual ~Reader() = default;

  virtual size_t width() const = 0;
  // Must come before `read`, for all the words that are to be read.
  virtual void prepare(Block& block, const Slots& words) const = 0;
  // Into the rows of `block.codes`.
  virtual void read(Block& block, const Slot* slots, size_t count) const = 0;
};

// Hidden layers, and the scores that the last of them adds.
class ScoringLayers {
 public:
  // Without `inputs`, the first layer only pools: its sums come from the records.
  ScoringLayers(const StageInputs& from, const std::string& stage, std::optional<size_t> inputs);

  const LayerShape& first_shape() const { return shapes_.front(); }
  size_t units() const { return shapes_.back().units; }
  const Activation& last_activation(const Activation& first) const {
    return layers_.empty() ? first : layers_.back().activation;
  }

  // These two work on the rows of `block.codes`.
  void run_hidden(Block& block, size_t count) const {
    for (const Layer& layer : layers_)
      layer.run(block.kernels, block.codes, count, block.outputs, block.codes);
  }
  void add_output(Block& block, const Slot* slots, size_t count) const;

 private:
  std::vector<LayerShape> shapes_;
  std::vector<Layer> layers_;
  Dense output_;
};

// Adds what `output` makes of the rows of `block.codes` to the words' scores.
void add_to_scores(const Dense& output, Block& block, const Slot* slots, size_t count);

}  // namespace hinshi
