#include "tagging/network.hpp"

namespace hinshi {
namespace {

// Limits that only a damaged model exceeds.
constexpr float kMinTemperature = 1e-3f;
constexpr float kMaxTemperature = 1e3f;
// No word has this margin, and it still fits in 32 bits.
constexpr float kUnreachableMargin = 1e6f;

std::vector<Cascade::Step> read_steps(const NetworkParts& parts, const std::string& name,
                                      const std::vector<const Stage*>& stages) {
  const auto margins = parts.tensors.vector<float>(name + ".margins", stages.size() - 1);
  const auto temperatures = parts.tensors.vector<float>(name + ".temperatures", stages.size());
  std::vector<Cascade::Step> steps;
  for (size_t index = 0; index < stages.size(); ++index) {
    // The last stage decides every word, so it needs no margin.
    const float margin = index < margins.size() ? margins[index] * parts.score_gain : 0;
    const float temperature = temperatures[index];
    require(margin >= 0 && temperature > kMinTemperature && temperature < kMaxTemperature,
            name + " is out of range");
    steps.push_back(
        {stages[index], static_cast<int32_t>(std::min(margin, kUnreachableMargin)), temperature});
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
      word_stage(parts_for(tensors, shared_layout_)),
      window_stage_(parts_for(tensors, shared_layout_)) {
  build_fast(tensors);
  if (tensors.has("sentence.output.weights")) build_accurate(tensors);
}

void Network::build_fast(const Tensors& tensors) {
  fast_.layout = shared_layout_;
  const NetworkParts parts = parts_for(tensors, fast_.layout);
  std::vector<const Stage*> stages = {&word_stage, &window_stage_};
  if (tensors.has("context.output.weights")) {
    stages.push_back(&context_stage_.emplace(parts, window_stage_));
  }
  fast_.steps = read_steps(parts, "cascades.fast", stages);
  if (needs_head()) {
    fast_reader_.emplace(parts, "heads.fast.reader", window_stage_);
    fast_.head.emplace(parts, "heads.fast", *fast_reader_);
  }
}

void Network::build_accurate(const Tensors& tensors) {
  accurate_.layout = shared_layout_;
  const NetworkParts parts = parts_for(tensors, accurate_.layout);
  const SentenceStage& sentence = sentence_stage_.emplace(parts, window_stage_);
  accurate_.steps =
      read_steps(parts, "cascades.accurate", {&word_stage, &window_stage_, &sentence});
  if (needs_head()) accurate_.head.emplace(parts, "heads.accurate", sentence);
}

}  // namespace hinshi
