// The lemmas of a batch of tagged sentences.
#pragma once

#include <optional>
#include <vector>

#include "lemmas/lemmatiser.hpp"
#include "tagging/lexicon.hpp"

namespace hinshi {

// A word's lemma is the user's, or else the model's, or else the word itself.
class BatchLemmatiser {
 public:
  // The lexicon may be null, and must outlive this.
  BatchLemmatiser(const Tensors& tensors, const TagSet& tags, const Lexicon* lexicon);

  bool has_lemmas() const { return model_ || lexicon_; }
  size_t analysis_count() const { return analysis_count_; }

  // Every word must lie in a sentence. Safe to call from many threads.
  void add_lemmas(const Sentences& words, const std::vector<Analysis>& analyses,
                  Sentences& lemmas) const;

 private:
  std::optional<Lemmatiser> model_;
  const Lexicon* lexicon_;
  size_t analysis_count_;
  uint64_t salt_;  // A thread has one memo, and this keeps apart the entries of different models.
};

}  // namespace hinshi
