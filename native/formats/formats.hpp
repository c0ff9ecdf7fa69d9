// A reader fills a passage from a block of whole records, and a writer prints it once it is tagged.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lines.hpp"
#include "formats/output.hpp"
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
  // For each word, the lemma that the input gives, or nothing. Empty if the format has no lemmas.
  std::vector<std::string_view> given_lemmas;
  struct Markup {
    size_t sentence;
    std::string_view line;
  };
  std::vector<Markup> markup;

  void clear() {
    Passage::clear();
    places.clear();
    given_lemmas.clear();
    markup.clear();
  }

  // Empty if neither the input nor the model has one.
  std::string_view lemma(size_t word) const {
    if (word < given_lemmas.size() && !given_lemmas[word].empty()) return given_lemmas[word];
    return word < lemmas.word_count() ? lemmas.word(word) : std::string_view();
  }
};

// The tags of one analysis. A column that the model lacks is empty.
using PairNames = std::array<std::string_view, 2>;
// What a format writes for each analysis, made once by its `*_label`.
using Labels = std::vector<std::string>;

// Each `*_end` gives the length of the whole sentences at the start of some input.

size_t conllu_end(std::string_view input);
void read_conllu(std::string_view input, FileBlock& block);
std::string conllu_label(PairNames names);
void write_conllu(const FileBlock& block, const Labels& labels, Output& out);
void rewrite_conllu(std::string_view input, const FileBlock& block, const Labels& labels,
                    Output& out);

size_t vertical_end(std::string_view input, const Layout& layout);
void read_vertical(std::string_view input, const Layout& layout, FileBlock& block);
std::string vertical_label(std::string_view tag);
void write_vertical(const FileBlock& block, const Labels& labels, Output& out);
void rewrite_vertical(std::string_view input, const Layout& layout, const FileBlock& block,
                      const Labels& labels, Output& out);

// Tokens and inline. A separator of 0 reads tokens, and empty labels write them.
void read_items(std::string_view input, char separator, FileBlock& block);
std::string inline_label(std::string_view tag);
void write_items(const FileBlock& block, const Labels& labels, Output& out);

// Writes the tokens of a sentence, spaced as they were, with no line end.
void write_sentence_text(const FileBlock& block, size_t sentence, Output& out);

std::string json_label(PairNames names);
// One array with the tokens of all sentences.
void write_json_tokens(const FileBlock& block, const Labels& labels, Output& out);
// A line for each sentence, with its text and its tokens.
void write_json_sentences(const FileBlock& block, const Labels& labels, Output& out);

}  // namespace hinshi
