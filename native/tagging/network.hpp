// A model's whole network, validated and ready for tagging. docs/how-it-works.md has a diagram.
#pragma once

#include <memory>
#include <optional>

#include "tagging/stages/context_stage.hpp"
#include "tagging/stages/head.hpp"
#include "tagging/stages/sentence_stage.hpp"
#include "tagging/stages/word_stage.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

// The stages that run at one effort, in order.
struct Cascade {
  struct Step {
    const Stage* stage;
    int32_t margin;     // A word with at least this margin skips the later stages.
    float temperature;  // Calibrates the confidences of the words that this stage decides.
  };

  NetworkLayout layout;
  std::vector<Step> steps;
  std::optional<Head> head;  // Absent if every pair has just one analysis.
};

// A network is immutable, so all the engines of a model share one.
class Network {
  // This must be declared first: the parts that both efforts use add to it as they are constructed.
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
  NetworkParts parts_for(const Tensors& tensors, NetworkLayout& layout) const {
    return {tensors, pairs, embedding, score_gain, layout};
  }
  bool needs_head() const { return pairs.size() < tags.analysis_count(); }
  void build_fast(const Tensors& tensors);
  void build_accurate(const Tensors& tensors);

  const WindowStage window_stage_;
  std::optional<ContextStage> context_stage_;
  std::optional<Neighbours> fast_reader_;
  std::optional<SentenceStage> sentence_stage_;
  Cascade fast_;
  Cascade accurate_;
};

}  // namespace hinshi
