// A block of a file: a Passage, and what a reader found besides the words, which a writer may need.
#pragma once

#include <string_view>
#include <vector>

#include "pipeline/passage.hpp"
#include "pipeline/token_fields.hpp"

namespace hinshi {

struct FileBlock : Passage {
  // For each word of a tagged file: its whole line in CoNLL-U, or else the text that follows it.
  std::vector<std::string_view> rows;

  // The tags that a word had in CoNLL-U input. A missing tag is an empty string.
  struct Given {
    std::string_view upos;
    std::string_view xpos;
    // The model chose other tags, so the given lemma and features may not fit.
    bool is_stale = false;
  };
  std::vector<Given> given;
  Sentences given_lemmas;

  // An opening XML tag or a comment in vertical input, and the sentence that it comes before.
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

  // Returns the input's lemma if it still fits, and otherwise the model's.
  OptionalWord lemma(size_t word) const {
    if (word < given.size() && !given[word].is_stale && !given_lemmas.word(word).empty()) {
      return given_lemmas.word(word);
    }
    return Passage::lemma(word);
  }

  Tag tag(size_t word, Column column) const { return {tagging.analyses[word], column}; }
};

using BlockTokens = PassageTokens<FileBlock>;

}  // namespace hinshi
