#include "lemmas/batch.hpp"

namespace hinshi {

BatchLemmatiser::BatchLemmatiser(const Tensors& tensors, const TagSet& tags, const Lexicon* lexicon)
    : lexicon_(lexicon && lexicon->has_lemmas() ? lexicon : nullptr),
      analysis_count_(tags.analysis_count()) {
  if (Lemmatiser::stored_in(tensors)) model_ = tensors.shared<Lemmatiser>(tags);
}

bool BatchLemmatiser::append_lemma(const Sentences& words, const Analysis* analyses, size_t begin,
                                   size_t word, size_t end, std::string& out) const {
  const std::string_view form = words.word(word);
  const std::string_view given = lexicon_ ? lexicon_->lemma_of(form, analyses[word]) : "";
  if (given.empty() && model_)
    return model_->append_lemma({words, analyses, begin, word, end}, out);
  out += given.empty() ? form : given;
  return true;
}

}  // namespace hinshi
