// A model's network for one effort, validated and laid out for tagging. docs/how-it-works.md has
// the picture.
#pragma once

#include <memory>

#include "tagging/stages/head.hpp"
#include "tagging/stages/word_stage.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

class Network {
 public:
  struct Step {
    const Stage* stage;
    int32_t margin;  // A word that has it after this stage leaves the cascade.
    float temperature;
  };

  Network(const Tensors& tensors, Effort effort);
  Network(const Network&) = delete;

  const NormalForm normal_form;
  const TagSet tags;
  const PairSet pairs;
  const SettledAnalyses settled;
  const float score_gain;
  NetworkLayout layout;
  const Embedding embedding;
  const WordStage word_stage;
  std::vector<Step> cascade;
  std::unique_ptr<const Head> head;  // if any pair has several analyses

 private:
  std::vector<std::unique_ptr<const Stage>> stages_;
  std::unique_ptr<const Reader> head_reader_;
};

}  // namespace hinshi
