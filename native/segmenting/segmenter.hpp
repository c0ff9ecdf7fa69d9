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

  // False for a model that takes only tokens; the other methods then throw.
  bool can_segment() const { return model_ != nullptr; }

  // Adds to `out`, with `offset` added to the spans. Sentences are never empty, and only white
  // space and invisible characters lie outside the spans. A word is its span of the text, unless it
  // is no slice of it or a line break falls inside it.
  void add_sentences(std::string_view text, size_t offset, bool sentence_per_line,
                     Document& out) const;

  // Tagging pushes the tables out of the CPU's cache, and in order they come back far faster. Call
  // this before many short texts that hold this many bytes in all.
  void prefetch_tables(size_t bytes) const;

  // The first chunk of a stream that starts with `text`, or {0, 0} if more text is needed to tell,
  // which happens only below about 130 kB. Whatever is left when the stream ends is the last chunk.
  // Chunks hold about 64 kB at most. Segmenting them one by one gives exactly what segmenting the
  // whole stream gives, however much of it each call saw; `text` may end inside a character.
  Cut cut(std::string_view text, bool sentence_per_line) const;

  // Calls `use(chunk, start)` for the chunks of a stream's start, or of all of it if `is_whole`.
  // Returns where the rest starts.
  template <class Use>
  size_t for_each_chunk(std::string_view text, bool is_whole, bool sentence_per_line,
                        Use use) const {
    size_t start = 0;
    while (start < text.size()) {
      const std::string_view rest = text.substr(start);
      Cut chunk = is_whole && rest.size() < kLongestChunk ? Cut{} : cut(rest, sentence_per_line);
      if (chunk.next == 0 && !is_whole) break;
      if (chunk.next == 0) chunk = {rest.size(), rest.size()};
      use(rest.substr(0, chunk.end), start);
      start += chunk.next;
    }
    return start;
  }

 private:
  static constexpr size_t kLongestChunk = 1 << 16;

  struct Model;
  std::shared_ptr<const Model> model_;
};

}  // namespace hinshi
