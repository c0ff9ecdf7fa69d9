// The segmenter splits raw text into sentences, tokens and words, following the conventions of the
// model's treebank. This is its public interface; steps.hpp lists the steps inside it.
#pragma once

#include <memory>
#include <string_view>

#include "core/tensors.hpp"
#include "segmenting/document.hpp"

namespace hinshi {

class Lexicon;

// Every method is thread-safe. Text should be UTF-8, but any bytes are accepted.
class Segmenter {
 public:
  // With `sentence_per_line`, this limit does not apply, and a sentence may fill a whole chunk.
  static constexpr size_t kMaxSentenceTokens = 1000;

  // A place where a stream can be split. The first chunk is text[0, end), and the rest starts at
  // `next`. The two may overlap in white space, so that each can tell how its words are spaced.
  struct Split {
    size_t end;
    size_t next;
  };

  // Reads the tensors named text.*, if the model has them. Each entry of the lexicon is kept as one
  // token. The lexicon must outlive the segmenter.
  explicit Segmenter(const Tensors& tensors, const Lexicon* lexicon = nullptr);

  // False for a model that only accepts tokenized text. The other methods then throw.
  bool can_segment() const { return model_ != nullptr; }

  // Adds the text's sentences to `out`, with `offset` added to their spans. Sentences are never
  // empty, and only blanks lie outside the spans. A word equals its span of the text, unless it is
  // respelled ("de" in "du") or has a line break inside it.
  void add_sentences(std::string_view text, size_t offset, bool sentence_per_line,
                     Document& out) const;

  // Loads the segmenter's tables into the CPU's cache. Tagging evicts them, and reading them back
  // in order is much faster than at random. Call this before many short texts with `bytes` in
  // total.
  void prefetch_tables(size_t bytes) const;

  // Finds the end of the first chunk of a stream that starts with `text`. Returns {0, 0} if it
  // needs more text, which never happens with more than about 130 kB. What is left at the end of
  // the stream is the last chunk. `text` may end in the middle of a character.
  //
  // A chunk has at most about 64 kB. Segmenting the chunks one by one gives exactly the same result
  // as segmenting the whole stream, however much of it each call saw.
  Split find_split(std::string_view text, bool sentence_per_line) const;

  // Calls `use(chunk, start)` for each complete chunk of the text, and returns where the rest
  // starts. `is_whole` says that no more text will follow, so that the rest is a chunk too.
  template <class Use>
  size_t for_each_chunk(std::string_view text, bool is_whole, bool sentence_per_line,
                        Use use) const {
    size_t start = 0;
    while (start < text.size()) {
      const std::string_view rest = text.substr(start);
      const bool is_last = is_whole && rest.size() < kMaxChunkBytes;
      Split split = is_last ? Split{} : find_split(rest, sentence_per_line);
      if (split.next == 0) {
        if (!is_whole) break;
        split = {rest.size(), rest.size()};
      }
      use(rest.substr(0, split.end), start);
      start += split.next;
    }
    return start;
  }

 private:
  static constexpr size_t kMaxChunkBytes = 1 << 16;

  struct Model;
  std::shared_ptr<const Model> model_;
};

}  // namespace hinshi
