// The interface of the stages, and the layers that several of them share. Each stage of the cascade
// adds to the scores of the words that the earlier stages left undecided.
#pragma once

#include "tagging/words/embedding.hpp"

namespace hinshi {

// The parts of the network that every stage's constructor needs.
struct NetworkParts {
  const Tensors& tensors;
  const PairSet& pairs;
  const Embedding& embedding;
  float score_gain;  // Scores are 16-bit integers: the real values times this.
  NetworkLayout& layout;

  size_t radius_of(const std::string& stage) const {
    return layout.include_radius(tensors.vector<int32_t>(stage + ".radius", 1)[0]);
  }
};

class Stage {
 public:
  virtual ~Stage() = default;

  // Writes the stage's part of the words' records.
  virtual void write_records(const NewWords&, WordBlock&) const {}
  // Adds to the words' rows of `block.scores`.
  virtual void add_scores(WordBlock& block, const SlotList& words) const = 0;
};

// Gathers the input of a layer: the codes that describe a word in its context.
class InputReader {
 public:
  virtual ~InputReader() = default;

  virtual size_t width() const = 0;
  // Call this before `read`, with all the words that will be read.
  virtual void prepare(WordBlock& block, const SlotList& words) const = 0;
  // Writes the inputs of at most kScratchRows words to the rows of `block.codes`.
  virtual void read(WordBlock& block, const Slot* slots, size_t count) const = 0;
};

// A stage's hidden layers, and its output layer.
class ScoringLayers {
 public:
  // `inputs` is the width of the input. Without it, the caller computes the first hidden layer, as
  // the window stage does from the records.
  ScoringLayers(const NetworkParts& parts, const std::string& stage, std::optional<size_t> inputs);

  const LayerShape& first_shape() const { return shapes_.front(); }
  size_t units() const { return shapes_.back().units; }
  const Activation& last_activation(const Activation& first) const {
    return layers_.empty() ? first : layers_.back().activation;
  }

  // These two read their input from the rows of `block.codes`.
  void run_hidden(WordBlock& block, size_t count) const {
    for (const Layer& layer : layers_) {
      layer.run(block.kernels, block.codes, count, block.outputs, block.codes);
    }
  }
  void add_output(WordBlock& block, const Slot* slots, size_t count) const;

 private:
  std::vector<LayerShape> shapes_;
  std::vector<Layer> layers_;
  Dense output_;
};

// Applies the output layer to the rows of `block.codes`, and adds the results to the words' scores.
void add_to_scores(const Dense& output, WordBlock& block, const Slot* slots, size_t count);

}  // namespace hinshi
