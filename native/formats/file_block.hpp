// A block of a file on its way from a reader, through the pipeline, to a writer.
#pragma once

#include <string_view>
#include <vector>

#include "formats/token_fields.hpp"
#include "pipeline/passage.hpp"

namespace hinshi {

struct FileBlock : Passage {
  // For each word of a tagged file: its line in CoNLL-U, and otherwise what follows the word.
  std::vector<std::string_view> rows;

  // For each word, what CoNLL-U input says of it, with "" for a gap.
  struct Given {
    std::string_view upos, xpos;
    bool is_stale = false;  // The word has got other tags, so its lemma and features may not fit.
  };
  std::vector<Given> given;
  Sentences given_lemmas;

  struct Markup {
    size_t sentence;
    std::string_view line;
  };
  std::vector<Markup> markup;

  void clear() {
    Passage::clear();
    rows.clear();
    given.clear();
    given_lemmas.clear();
    markup.clear();
  }

  OptionalText lemma(size_t word) const {
    if (word < given.size() && !given[word].is_stale && !given_lemmas.word(word).empty()) {
      return given_lemmas.word(word);
    }
    return word < lemmas.word_count() ? OptionalText(lemmas.word(word)) : std::nullopt;
  }

  Tag tag(size_t word, Column column) const { return {tagging.analyses[word], column}; }
};

// The words of a block that was tagged with confidences.
class BlockTokens {
 public:
  // Offsets count the characters of the block's text, which start at `first_offset`.
  explicit BlockTokens(const FileBlock& block, size_t first_offset = 0)
      : block_(block), offset_(block.text), shift_(first_offset) {}

  // From now on, offsets count from the start of this sentence.
  void count_from(size_t sentence) {
    const size_t first = block_.words().begin(sentence);
    if (first < block_.words().end(sentence)) shift_ = 0 - offset_(span(first).start);
  }

  TaggedWord operator[](size_t word) {
    const size_t start = offset_(span(word).start) + shift_;
    return {block_.words().word(word),
            block_.lemma(word),
            block_.tagging.analyses[word],
            block_.tagging.confidence[word],
            start,
            offset_(span(word).end) + shift_};
  }

 private:
  Span span(size_t word) const { return block_.document.spans[word]; }

  const FileBlock& block_;
  CharacterOffsets offset_;
  size_t shift_;  // Wraps around, to subtract.
};

}  // namespace hinshi
