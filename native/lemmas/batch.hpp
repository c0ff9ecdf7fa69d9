// The LemmaSource that the engine uses. It combines the user's lexicon with the model's lemmatizer.
#pragma once

#include <memory>

#include "lemmas/lemmatizer.hpp"
#include "tagging/lexicon.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

// A word's lemma comes from the lexicon, or else from the model. With neither, it is the word
// itself.
class BatchLemmatizer final : public LemmaSource {
 public:
  // The lexicon may be null, and must outlive this.
  BatchLemmatizer(const Tensors& tensors, const TagSet& tags, const Lexicon* lexicon);

  bool has_lemmas() const { return model_ || lexicon_; }
  size_t analysis_count() const { return analysis_count_; }

  // This is thread-safe.
  bool append_lemma(const Sentences& words, const Analysis* analyses, size_t begin, size_t word,
                    size_t end, std::string& out) const override;

 private:
  std::shared_ptr<const Lemmatizer> model_;
  const Lexicon* lexicon_;
  size_t analysis_count_;
};

}  // namespace hinshi
