// The first stage: a linear model over the embeddings of nearby words, and over sparse features.
#pragma once

#include "tagging/stages/exit_gate.hpp"
#include "tagging/stages/sparse_features.hpp"
#include "tagging/words/record_rows.hpp"

namespace hinshi {

class WordStage : public Stage {
 public:
  explicit WordStage(const NetworkParts& parts);

  void write_records(const NewWords& words, WordBlock& block) const override;
  // This is the first stage, so it overwrites the scores. `words` must be all words of the block.
  void add_scores(WordBlock& block, const SlotList& words) const override;

  // If the stage sees only the word itself, its result is cached in the word's record, and the next
  // two methods replace `add_scores`.
  bool sees_one_word() const { return rows_.radius() == 0 && !(sparse_ && sparse_->spans_words()); }
  // Decides the words whose cached margin, plus the exit gate's, reaches `margin`. It adds the
  // other words to `undecided`, and computes scores only for them.
  void use_cached_results(WordBlock& block, int32_t margin, SlotList& undecided) const;
  // Computes the scores of the words that were decided there, which only probabilities need. It
  // skips the words whose margin exceeds `max_margin`, since their confidence is 1.
  void score_decided_words(WordBlock& block, int32_t max_margin) const;

  // Returns the sparse features if some of them depend on earlier tags, and otherwise null.
  const SparseFeatures* history() const {
    return sparse_ && sparse_->has_history() ? &*sparse_ : nullptr;
  }

 private:
  void sum_rows(WordBlock& block, const SlotList& words) const;

  const PairSet& pairs_;
  const std::optional<SparseFeatures> sparse_;
  const RecordRows rows_;
  std::optional<ExitGate> gate_;
};

}  // namespace hinshi
