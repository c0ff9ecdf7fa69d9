// The steps that cut one paragraph, in the order in which they run.
#pragma once

#include <string_view>
#include <vector>

#include "segmenting/document.hpp"
#include "segmenting/judge.hpp"
#include "segmenting/token.hpp"
#include "segmenting/vocabulary.hpp"

namespace hinshi {

struct Paragraph {
  const Vocabulary& vocabulary;
  const Judge& judge;
  std::string_view text;  // it may run on past the paragraph's end
  std::vector<Token> pieces, tokens;
  bool has_line_breaks = false;

  bool ask(const Features& features, size_t offset) const {
    return judge.decide(features, text.data() + offset);
  }
  std::string_view spelling(const Token& token) const {
    return {text.data() + token.start, token.end - token.start};
  }
};

// Steps past blanks, and gives the number of line breaks among them.
size_t skip_blanks(std::string_view text, size_t& at);

// Reads `pieces` (runs of letters, of digits or of one mark, addresses and emoji) from `at`, and
// stops after the last one before `most_breaks` line breaks in a row, or the end.
void scan_pieces(Paragraph& paragraph, size_t& at, size_t most_breaks);

// Makes `tokens` of the pieces.
void join_pieces(Paragraph& paragraph);

// The tokens that follow a line break which the writer meant, as opposed to wrapping.
std::vector<size_t> find_line_ends(const Paragraph& paragraph);

// Starts a sentence at each of those, and wherever else one has ended.
void find_sentence_ends(Paragraph& paragraph, const std::vector<size_t>& line_starts);

// Adds the words of the tokens to `out`; `offset` is where the paragraph's text lies in the whole.
void write_words(const Paragraph& paragraph, size_t offset, bool after_blank_line, Document& out);

// Runs them all on each paragraph of a text of under 4 GB, and adds the result to `out`.
void segment_paragraphs(const Vocabulary& vocabulary, const Judge& judge, std::string_view text,
                        size_t offset, bool sentence_per_line, Document& out);

}  // namespace hinshi
