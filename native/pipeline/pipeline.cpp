#include "pipeline/pipeline.hpp"

namespace hinshi {

Pipeline::Pipeline(const Tensors& tensors, const Engine& engine)
    : engine_(engine),
      segmenter_(tensors, &engine.lexicon()),
      lemmatizer_(tensors, tags(), &engine.lexicon()) {}

void Pipeline::segment(std::string_view text, bool sentence_per_line, Passage& passage) const {
  const size_t start = passage.text.size();
  passage.text += text;
  segmenter_.add_sentences(text, start, sentence_per_line, passage.document);
}

void Pipeline::tag(Passage& passage, TaggingRequest request) const {
  engine_.tag(passage.words(), passage.tagging, request);
}

void Pipeline::tag_and_lemmatize(Passage& passage, Detail detail) const {
  tag(passage, {kFeats, detail, has_lemmas() ? &lemmatizer_ : nullptr});
}

}  // namespace hinshi
