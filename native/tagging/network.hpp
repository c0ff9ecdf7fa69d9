// A model's network, validated and laid out for tagging. docs/how-it-works.md has the picture.
#pragma once

#include <memory>
#include <optional>

#include "tagging/stages/context_stage.hpp"
#include "tagging/stages/head.hpp"
#include "tagging/stages/sentence_stage.hpp"
#include "tagging/stages/word_stage.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

// What runs at one effort.
struct Cascade {
  struct Step {
    const Stage* stage;
    int32_t margin;  // A word that has it after this stage leaves the cascade.
    float temperature;
  };

  NetworkLayout layout;
  std::vector<Step> steps;
  std::optional<Head> head;  // if any pair has several analyses
};

// It never changes, so all the engines of a model share one.
class Network {
  // First, since each part that both efforts have adds to it as it is built.
  NetworkLayout shared_layout_;

 public:
  explicit Network(const Tensors& tensors);
  Network(const Network&) = delete;

  const Cascade& cascade(Effort effort) const {
    return effort == Effort::kAccurate && sentence_stage_ ? accurate_ : fast_;
  }

  const NormalForm normal_form;
  const TagSet tags;
  const PairSet pairs;
  const SettledAnalyses settled;
  const float score_gain;
  const Embedding embedding;
  const WordStage word_stage;

 private:
  StageInputs inputs(const Tensors& tensors, NetworkLayout& layout) const {
    return {tensors, pairs, embedding, score_gain, layout};
  }
  bool needs_head() const { return pairs.size() < tags.analysis_count(); }
  void build_fast(const Tensors& tensors);
  void build_accurate(const Tensors& tensors);

  const WindowStage window_stage_;
  std::optional<ContextStage> context_stage_;
  std::optional<Neighbours> fast_reader_;
  std::optional<SentenceStage> sentence_stage_;
  Cascade fast_, accurate_;
};

}  // namespace hinshi
