// The pipeline takes raw text through one model's segmenter, tagging engine and lemmatizer.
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
  bool has_lemmas() const { return lemmatizer_.has_lemmas(); }

  // Adds a text and its sentences to the passage.
  void segment(std::string_view text, bool sentence_per_line, Passage& passage) const;
  // Tags the passage's words.
  void tag(Passage& passage, TaggingRequest request) const;
  // Tags all columns, and adds lemmas if the model or the user's lexicon has any.
  void tag_and_lemmatize(Passage& passage, Detail detail) const;

 private:
  const Engine& engine_;
  Segmenter segmenter_;
  BatchLemmatizer lemmatizer_;
};

}  // namespace hinshi
