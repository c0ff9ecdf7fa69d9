// The readers and writers of all formats. A format has some of these functions:
//
//   *_end       returns the length of the complete sentences at the start of some input
//   read_*      fills a FileBlock from complete sentences
//   *_label     formats one tag; the Converter calls it once for each tag of the model
//   write_*     writes a tagged FileBlock
//   rewrite_*   copies input of the same format, and changes or adds only what the model predicts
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

// Each tag, as the output format writes it.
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

// CoNLL-U

size_t conllu_end(std::string_view input);
void read_conllu(std::string_view input, const ConlluLayout& layout, FileBlock& block);
// Sets `is_stale` for the words whose tags differ from those in the input.
void mark_stale_words(const TagSet& tags, FileBlock& block);
std::string conllu_label(OptionalText tag);
void write_conllu(const FileBlock& block, const ConlluTails& tails, Output& out);
// CoNLL-U Plus gains `column` if it lacks it.
void rewrite_conllu(std::string_view input, const ConlluLayout& layout, const FileBlock& block,
                    const Labels& labels, Column column, Output& out);

// Vertical

size_t vertical_end(std::string_view input, const VerticalLayout& layout);
void read_vertical(std::string_view input, const VerticalLayout& layout, FileBlock& block);
// Splits the text that follows a word on its line into cells, and removes their quotes and escapes.
std::vector<std::string> vertical_cells(std::string_view rest, const VerticalLayout& layout);
std::string vertical_label(OptionalText tag);
void write_vertical(const FileBlock& block, const Labels& labels, Column column, Output& out);
void rewrite_vertical(std::string_view input, const VerticalLayout& layout, const FileBlock& block,
                      const Labels& labels, Column column, bool has_lemmas, Output& out);

// Tokens, inline and text

void read_tokens(std::string_view input, FileBlock& block);
size_t inline_end(std::string_view input, const InlineLayout& layout);
void read_inline(std::string_view input, const InlineLayout& layout, FileBlock& block);
std::string inline_label(OptionalText tag);
// Writes the inline format, or the tokens format if there is no column.
void write_items(const FileBlock& block, const Labels& labels, std::optional<Column> column,
                 Output& out);

// Writes the tokens of a sentence with their original spacing, and no line end.
void write_sentence_text(const FileBlock& block, size_t sentence, Output& out);

// JSON Lines

std::string json_label(OptionalText tag);
// Writes one array with the tokens of all sentences.
void write_json_tokens(const FileBlock& block, const Labels& labels, Output& out);
// Writes an object on a line for each sentence, with `members`, its text and its tokens.
void write_json_sentences(const FileBlock& block, const Labels& labels, std::string_view members,
                          Output& out);

// CSV and TSV

std::string table_label(OptionalText tag, char separator);
// Writes a row for each word: `cells`, the sentence's number and the token's fields. Offsets start
// at `first_offset` or, if that is absent, at 0 for each sentence.
void write_table(const FileBlock& block, const Labels& labels, char separator,
                 std::string_view cells, std::optional<size_t> first_offset, Output& out);

}  // namespace hinshi
