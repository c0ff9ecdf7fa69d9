// A reader fills a block from whole records of input, and a writer prints it once it is tagged.
// A rewriter copies its input, and changes or adds only what the model gives.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "formats/file_block.hpp"
#include "formats/layout.hpp"
#include "formats/lines.hpp"
#include "formats/output.hpp"

namespace hinshi {

class ConlluTails;

// What a format writes for each tag, made once by its `*_label`.
using Labels = TagLabels<std::string>;

// Writes the value of one of a token's fields.
template <class Value, class PutText>
void put_field(Value value, const Labels& labels, PutText put_text, Output& out) {
  if constexpr (std::is_same_v<Value, Tag>) {
    out.put(labels[value]);
  } else if constexpr (std::is_same_v<Value, size_t>) {
    out.put_number(value);
  } else if constexpr (std::is_same_v<Value, float>) {
    out.put_probability(value);
  } else {
    put_text(value);
  }
}

// Each `*_end` gives the length of the whole sentences at the start of some input.

size_t conllu_end(std::string_view input);
void read_conllu(std::string_view input, const ConlluLayout& layout, FileBlock& block);
void mark_stale_words(const TagSet& tags, FileBlock& block);
std::string conllu_label(OptionalText tag);
void write_conllu(const FileBlock& block, const ConlluTails& tails, Output& out);
// CoNLL-U Plus gains `column` if it lacks it.
void rewrite_conllu(std::string_view input, const ConlluLayout& layout, const FileBlock& block,
                    const Labels& labels, Column column, Output& out);

size_t vertical_end(std::string_view input, const VerticalLayout& layout);
void read_vertical(std::string_view input, const VerticalLayout& layout, FileBlock& block);
// The cells in what follows a word on its line, without their quoting and escapes.
std::vector<std::string> vertical_cells(std::string_view rest, const VerticalLayout& layout);
std::string vertical_label(OptionalText tag);
void write_vertical(const FileBlock& block, const Labels& labels, Column column, Output& out);
void rewrite_vertical(std::string_view input, const VerticalLayout& layout, const FileBlock& block,
                      const Labels& labels, Column column, bool has_lemmas, Output& out);

void read_tokens(std::string_view input, FileBlock& block);
size_t inline_end(std::string_view input, const InlineLayout& layout);
void read_inline(std::string_view input, const InlineLayout& layout, FileBlock& block);
std::string inline_label(OptionalText tag);
// Inline, or with no column, tokens.
void write_items(const FileBlock& block, const Labels& labels, std::optional<Column> column,
                 Output& out);

// Writes the tokens of a sentence, spaced as they were, with no line end.
void write_sentence_text(const FileBlock& block, size_t sentence, Output& out);

std::string json_label(OptionalText tag);
// One array with the tokens of all sentences.
void write_json_tokens(const FileBlock& block, const Labels& labels, Output& out);
// A line for each sentence, with `members`, its text and its tokens.
void write_json_sentences(const FileBlock& block, const Labels& labels, std::string_view members,
                          Output& out);

std::string table_label(OptionalText tag, char separator);
// A row for each word: `cells`, the sentence's number and the token's fields. Offsets count from
// `first_offset`, or without one from the start of each sentence.
void write_table(const FileBlock& block, const Labels& labels, char separator,
                 std::string_view cells, std::optional<size_t> first_offset, Output& out);

}  // namespace hinshi
