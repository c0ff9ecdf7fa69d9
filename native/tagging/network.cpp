#include "tagging/network.hpp"

#include "tagging/stages/context_stage.hpp"
#include "tagging/stages/sentence_stage.hpp"

namespace hinshi {
namespace {

std::vector<Network::Step> read_cascade(const StageInputs& from, const std::string& name,
                                        const std::vector<const Stage*>& stages) {
  const auto margins = from.tensors.vector<float>(name + ".margins", stages.size() - 1);
  const auto temperatures = from.tensors.vector<float>(name + ".temperatures", stages.size());
  std::vector<Network::Step> cascade;
  for (size_t at = 0; at < stages.size(); ++at) {
    const float margin = at < margins.size() ? margins[at] * from.score_gain : 0;
    require(margin >= 0 && temperatures[at] > 1e-3f && temperatures[at] < 1e3f,
            name + " is out of range");
    cascade.push_back({stages[at], static_cast<int32_t>(std::min(margin, 1e6f)), temperatures[at]});
  }
  return cascade;
}

}  // namespace

Network::Network(const Tensors& tensors, Effort effort)
    : normal_form(tensors, NormalForm::Rules::kFormat2Tags),
      tags(tensors),
      pairs(tensors, tags),
      settled(tensors, pairs, tags.analysis_count()),
      score_gain(read_gain(tensors, "scores.gain")),
      embedding(tensors, layout),
      word_stage({tensors, pairs, embedding, score_gain, layout}) {
  const auto kept = [this](auto* stage) { return stages_.emplace_back(stage), stage; };
  const WindowStage& window =
      *kept(new WindowStage({tensors, pairs, embedding, score_gain, layout}));
  const bool has_sentence_stage = tensors.has("sentence.output.weights");
  if (!has_sentence_stage) effort = Effort::kFast;

  // The other effort is read too, so that a file is accepted or refused whatever is asked of it.
  for (const Effort each : {Effort::kFast, Effort::kAccurate}) {
    if (each == Effort::kAccurate && !has_sentence_stage) break;
    const std::string name = each == Effort::kFast ? "fast" : "accurate";
    NetworkLayout unused = layout;
    const StageInputs from{tensors, pairs, embedding, score_gain, each == effort ? layout : unused};
    std::vector<const Stage*> stages = {&word_stage, &window};
    const Reader* reader = nullptr;
    if (each == Effort::kAccurate) {
      const auto* sentence = kept(new SentenceStage(from, window));
      stages.push_back(sentence);
      reader = sentence;
    } else if (tensors.has("context.output.weights")) {
      stages.push_back(kept(new ContextStage(from, window)));
    }
    std::unique_ptr<const Head> own_head;
    if (pairs.size() < tags.analysis_count()) {
      if (!reader)
        reader =
            (head_reader_ = std::make_unique<Neighbours>(from, "heads.fast.reader", window)).get();
      own_head = std::make_unique<Head>(from, "heads." + name, *reader);
    }
    auto own_cascade = read_cascade(from, "cascades." + name, stages);
    if (each != effort) continue;
    cascade = std::move(own_cascade);
    head = std::move(own_head);
  }
  // A kernel may write past the end of the last row.
  layout.record_size = (layout.record_size + kLanes + 63) / 64 * 64;
}

}  // namespace hinshi
