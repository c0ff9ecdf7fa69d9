// The first stage: linear scores from the rows of nearby words, and from sparse features.
#pragma once

#include "tagging/stages/exit_gate.hpp"
#include "tagging/stages/sparse_features.hpp"
#include "tagging/words/record_rows.hpp"

namespace hinshi {

class WordStage : public Stage {
 public:
  explicit WordStage(const StageInputs& from);

  void write_records(const NewWords& words, Block& block) const override;
  // Being the first, it sets the scores. `words` must be all of the block's.
  void add_scores(Block& block, const Slots& words) const override;

  // If it sees a word alone, the record holds its result, and these two replace `add_scores`.
  bool sees_one_word() const { return rows_.radius() == 0 && !(sparse_ && sparse_->span_words()); }
  // Gives the words that have the `margin` their pairs, and only the others scores.
  void recall(Block& block, int32_t margin, Slots& in_doubt) const;
  // The scores that `recall` left out, which only a confidence needs. A word with more than
  // `certain_margin` gets only its margin.
  void score_recalled(Block& block, int32_t certain_margin) const;

  const SparseFeatures* history() const {
    return sparse_ && sparse_->has_history() ? &*sparse_ : nullptr;
  }

 private:
  void sum_rows(Block& block, const Slots& words) const;

  const PairSet& pairs_;
  const std::optional<SparseFeatures> sparse_;
  const RecordRows rows_;
  std::optional<ExitGate> gate_;
};

}  // namespace hinshi
