// Cuts raw text into sentences, tokens and words, as a model's treebank does.
#pragma once

#include <memory>
#include <string_view>

#include "core/tensors.hpp"
#include "segmenting/document.hpp"

namespace hinshi {

class Lexicon;

// Every method is safe to call from many threads at once. Text is UTF-8, or any other bytes.
class Segmenter {
 public:
  // In tokens. With `sentence_per_line`, only the size of a chunk bounds a sentence.
  static constexpr size_t kLongestSentence = 1000;

  // Where a stream may be cut. The first chunk is text[0, end) and the rest starts at `next`.
  // They overlap only in white space, so that each can tell how its outermost words are spaced.
  struct Cut {
    size_t end, next;
  };

  // Reads the tensors named text.*; a model without them cannot segment. Each entry of the lexicon,
  // which must outlive the segmenter, is kept as one token.
  explicit Segmenter(const Tensors& tensors, const Lexicon* lexicon = nullptr);

  // False for a model that takes only tokens; `segment` then throws.
  bool can_segment() const { return model_ != nullptr; }

  // Replaces the contents of `out`. Sentences are never empty, and only white space and invisible
  // characters lie outside the spans. A word is its span of the text, unless it is no slice of it
  // or a line break falls inside it.
  void segment(std::string_view text, bool sentence_per_line, Document& out) const;

  // The first chunk of a stream that starts with `text`, or {0, 0} if more text is needed to tell,
  // which happens only below about 130 kB. Whatever is left when the stream ends is the last chunk.
  // Chunks hold about 64 kB at most. Segmenting them one by one gives exactly what segmenting the
  // whole stream gives, however much of it each call saw; `text` may end inside a character.
  Cut cut(std::string_view text, bool sentence_per_line) const;

 private:
  struct Model;
  std::shared_ptr<const Model> model_;
};

}  // namespace hinshi
