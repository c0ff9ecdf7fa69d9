// A block of a file on its way from a reader, through the pipeline, to a writer.
#pragma once

#include <string_view>
#include <vector>

#include "pipeline/passage.hpp"
#include "pipeline/token_fields.hpp"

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
