#include "tagging/network.hpp"

namespace hinshi {
namespace {

std::vector<Cascade::Step> read_steps(const StageInputs& from, const std::string& name,
                                      const std::vector<const Stage*>& stages) {
  const auto margins = from.tensors.vector<float>(name + ".margins", stages.size() - 1);
  const auto temperatures = from.tensors.vector<float>(name + ".temperatures", stages.size());
  std::vector<Cascade::Step> steps;
  for (size_t at = 0; at < stages.size(); ++at) {
    const float margin = at < margins.size() ? margins[at] * from.score_gain : 0;
    require(margin >= 0 && temperatures[at] > 1e-3f && temperatures[at] < 1e3f,
            name + " is out of range");
    steps.push_back({stages[at], static_cast<int32_t>(std::min(margin, 1e6f)), temperatures[at]});
  }
  return steps;
}

}  // namespace

Network::Network(const Tensors& tensors)
    : normal_form(tensors, NormalForm::Rules::kFormat2Tags),
      tags(tensors),
      pairs(tensors, tags),
      settled(tensors, pairs, tags.analysis_count()),
      score_gain(read_gain(tensors, "scores.gain")),
      embedding(tensors, shared_layout_),
      word_stage(inputs(tensors, shared_layout_)),
      window_stage_(inputs(tensors, shared_layout_)) {
  build_fast(tensors);
  if (tensors.has("sentence.output.weights")) build_accurate(tensors);
}

void Network::build_fast(const Tensors& tensors) {
  fast_.layout = shared_layout_;
  const StageInputs from = inputs(tensors, fast_.layout);
  std::vector<const Stage*> stages = {&word_stage, &window_stage_};
  if (tensors.has("context.output.weights")) {
    stages.push_back(&context_stage_.emplace(from, window_stage_));
  }
  fast_.steps = read_steps(from, "cascades.fast", stages);
  if (needs_head()) {
    fast_reader_.emplace(from, "heads.fast.reader", window_stage_);
    fast_.head.emplace(from, "heads.fast", *fast_reader_);
  }
}

void Network::build_accurate(const Tensors& tensors) {
  accurate_.layout = shared_layout_;
  const StageInputs from = inputs(tensors, accurate_.layout);
  const SentenceStage& sentence = sentence_stage_.emplace(from, window_stage_);
  accurate_.steps = read_steps(from, "cascades.accurate", {&word_stage, &window_stage_, &sentence});
  if (needs_head()) accurate_.head.emplace(from, "heads.accurate", sentence);
}

}  // namespace hinshi
