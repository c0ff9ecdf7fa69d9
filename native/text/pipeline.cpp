#include "text/pipeline.hpp"

namespace hinshi {

Pipeline::Pipeline(const Tensors& tensors, const Engine& engine)
    : engine_(engine), segmenter_(tensors) {
  if (Lemmatiser::stored_in(tensors)) lemmatiser_.emplace(tensors, tags());
}

void Pipeline::segment(std::string_view text, bool sentence_per_line, Passage& passage) const {
  passage.text = text;
  segmenter_.segment(passage.text, sentence_per_line, passage.document);
}

void Pipeline::tag(Passage& passage, Detail detail) const {
  engine_.tag(passage.words(), passage.tagged, detail);
}

void Pipeline::lemmatise(Passage& passage) const {
  passage.lemmas.clear();
  if (!lemmatiser_) return;
  std::string lemma;
  for (size_t word = 0; word < passage.words().word_count(); ++word) {
    lemma.clear();
    lemmatiser_->append_lemma(passage.words().word(word), passage.tagged.pairs[word], lemma);
    passage.lemmas.add_word(lemma);
  }
}

}  // namespace hinshi
