#include "pipeline/pipeline.hpp"

namespace hinshi {

Pipeline::Pipeline(const Tensors& tensors, const Engine& engine)
    : engine_(engine),
      segmenter_(tensors, &engine.lexicon()),
      lemmatiser_(tensors, tags(), &engine.lexicon()) {}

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
  lemmatiser_.add_lemmas(passage.words(), passage.tagging.analyses, passage.lemmas);
}

}  // namespace hinshi
