#include "lemmas/batch.hpp"

namespace hinshi {

BatchLemmatizer::BatchLemmatizer(const Tensors& tensors, const TagSet& tags, const Lexicon* lexicon)
    : lexicon_(lexicon && lexicon->has_lemmas() ? lexicon : nullptr),
      analysis_count_(tags.analysis_count()) {
  if (Lemmatizer::is_stored_in(tensors)) model_ = tensors.shared<Lemmatizer>(tags);
}

bool BatchLemmatizer::append_lemma(const Sentences& words, const Analysis* analyses, size_t begin,
                                   size_t word, size_t end, std::string& out) const {
  const std::string_view form = words.word(word);
  const std::string_view user_lemma = lexicon_ ? lexicon_->lemma_of(form, analyses[word]) : "";
  if (user_lemma.empty() && model_) {
    return model_->append_lemma({words, analyses, begin, word, end}, out);
  }
  out += user_lemma.empty() ? form : user_lemma;
  return true;
}

}  // namespace hinshi
