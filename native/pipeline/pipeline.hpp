// From text to tags and lemmas: the segmenter, the engine and the lemmatiser of one model.
#pragma once

#include "lemmas/batch.hpp"
#include "pipeline/passage.hpp"
#include "segmenting/segmenter.hpp"
#include "tagging/engine.hpp"

namespace hinshi {

// Every method is safe to call from many threads at once, each with a passage of its own.
class Pipeline {
 public:
  // The engine must outlive the pipeline.
  Pipeline(const Tensors& tensors, const Engine& engine);

  const TagSet& tags() const { return engine_.tags(); }
  const Segmenter& segmenter() const { return segmenter_; }
  bool has_lemmas() const { return lemmatiser_.has_lemmas(); }

  // Adds a text and its sentences to the passage.
  void segment(std::string_view text, bool sentence_per_line, Passage& passage) const;
  // Fills its tags.
  void tag(Passage& passage, Request request) const;
  // Fills every column of its tags, and its lemmas if the model or the user has any.
  void tag_and_lemmatise(Passage& passage, Detail detail) const;

 private:
  const Engine& engine_;
  Segmenter segmenter_;
  BatchLemmatiser lemmatiser_;
};

}  // namespace hinshi
