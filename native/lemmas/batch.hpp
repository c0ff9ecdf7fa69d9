// Where the engine gets the lemmas of a batch from.
#pragma once

#include <memory>

#include "lemmas/lemmatiser.hpp"
#include "tagging/lexicon.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

// A word's lemma is the user's, or else the model's, or else the word itself.
class BatchLemmatiser final : public LemmaSource {
 public:
  // The lexicon may be null, and must outlive this.
  BatchLemmatiser(const Tensors& tensors, const TagSet& tags, const Lexicon* lexicon);

  bool has_lemmas() const { return model_ || lexicon_; }
  size_t analysis_count() const { return analysis_count_; }

  // Safe to call from many threads.
  bool append_lemma(const Sentences& words, const Analysis* analyses, size_t begin, size_t word,
                    size_t end, std::string& out) const override;

 private:
  std::shared_ptr<const Lemmatiser> model_;
  const Lexicon* lexicon_;
  size_t analysis_count_;
};

}  // namespace hinshi
