#include "pipeline/pipeline.hpp"

#include "lemmas/batch.hpp"

namespace hinshi {

Pipeline::Pipeline(const Tensors& tensors, const Engine& engine)
    : engine_(engine), segmenter_(tensors, &engine.lexicon()) {
  if (Lemmatiser::stored_in(tensors)) lemmatiser_.emplace(tensors, tags());
}

void Pipeline::segment(std::string_view text, bool sentence_per_line, Passage& passage) const {
  passage.text = text;
  segmenter_.segment(passage.text, sentence_per_line, passage.document);
}

void Pipeline::tag(Passage& passage, Request request) const {
  engine_.tag(passage.words(), passage.tagging, request);
}

void Pipeline::lemmatise(Passage& passage) const {
  passage.lemmas.clear();
  if (!has_lemmas()) return;
  const Lexicon& lexicon = engine_.lexicon();
  add_lemmas(passage.words(), passage.tagging.analyses, lexicon.has_lemmas() ? &lexicon : nullptr,
             lemmatiser_ ? &*lemmatiser_ : nullptr, passage.lemmas);
}

}  // namespace hinshi
