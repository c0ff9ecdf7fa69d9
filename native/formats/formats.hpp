// A reader fills a passage from a block of whole records, and a writer prints it once it is tagged.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lines.hpp"
#include "formats/output.hpp"
#include "formats/token_fields.hpp"
#include "pipeline/passage.hpp"

namespace hinshi {

// How a file writes what its format leaves open.
struct Layout {
  char separator = '/';          // inline: what comes between word and tag
  bool spaced = false;           // vertical: spaces, not tabs, separate the columns
  bool marks_sentences = false;  // vertical: if not, full stops end them
};

// A passage, with what its reader has to tell the writer.
struct FileBlock : Passage {
  // For each word, the part of the input that a rewriter replaces or adds to.
  std::vector<std::string_view> places;
  // For each word, what the input says of it, with "" for a gap. Empty except for CoNLL-U.
  struct Given {
    std::string_view lemma, upos, xpos;
    bool is_stale = false;  // The word has got other tags, so its lemma and features may not fit.
  };
  std::vector<Given> given;
  struct Markup {
    size_t sentence;
    std::string_view line;
  };
  std::vector<Markup> markup;

  void clear() {
    Passage::clear();
    places.clear();
    given.clear();
    markup.clear();
  }

  OptionalText lemma(size_t word) const {
    if (word < given.size() && !given[word].is_stale && !given[word].lemma.empty()) {
      return given[word].lemma;
    }
    return word < lemmas.word_count() ? OptionalText(lemmas.word(word)) : std::nullopt;
  }

  Tag tag(size_t word, Column column) const { return {tagging.analyses[word], column}; }
};

// What a format writes for each tag, made once by its `*_label`.
using Labels = TagLabels<std::string>;

// Each `*_end` gives the length of the whole sentences at the start of some input.

size_t conllu_end(std::string_view input);
void read_conllu(std::string_view input, FileBlock& block);
std::string conllu_label(OptionalText tag);
void write_conllu(const FileBlock& block, const Labels& labels, Output& out);
void mark_stale_words(const TagSet& tags, FileBlock& block);
void rewrite_conllu(std::string_view input, const FileBlock& block, const Labels& labels,
                    Output& out);

size_t vertical_end(std::string_view input, const Layout& layout);
void read_vertical(std::string_view input, const Layout& layout, FileBlock& block);
std::string vertical_label(OptionalText tag);
void write_vertical(const FileBlock& block, const Labels& labels, Column column, Output& out);
void rewrite_vertical(std::string_view input, const Layout& layout, const FileBlock& block,
                      const Labels& labels, Column column, Output& out);

// Tokens and inline. A separator of 0 reads tokens, and no column writes them.
void read_items(std::string_view input, char separator, FileBlock& block);
std::string inline_label(OptionalText tag);
void write_items(const FileBlock& block, const Labels& labels, std::optional<Column> column,
                 Output& out);

// Writes the tokens of a sentence, spaced as they were, with no line end.
void write_sentence_text(const FileBlock& block, size_t sentence, Output& out);

std::string json_label(OptionalText tag);
// One array with the tokens of all sentences.
void write_json_tokens(const FileBlock& block, const Labels& labels, Output& out);
// A line for each sentence, with its text and its tokens.
void write_json_sentences(const FileBlock& block, const Labels& labels, Output& out);

}  // namespace hinshi
