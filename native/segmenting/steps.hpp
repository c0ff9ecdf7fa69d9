// The steps that cut one paragraph, in the order in which they run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "segmenting/classifier.hpp"
#include "segmenting/document.hpp"
#include "segmenting/raw_token.hpp"
#include "segmenting/unspaced/gap_scorer.hpp"
#include "segmenting/user_words.hpp"
#include "segmenting/vocabulary.hpp"

namespace hinshi {

// What the steps consult.
struct Knowledge {
  const Vocabulary& vocabulary;
  const Classifier& classifier;
  const UserWords& user_words;
  const GapScorer* gaps;  // null, unless the language is written without spaces

  bool is_unspaced() const { return gaps != nullptr; }
};

struct Paragraph : Knowledge {
  std::string_view text;  // it may run on past the paragraph's end
  std::vector<RawToken> pieces, tokens;
  std::vector<Unit> units;  // in place of pieces, where there are no spaces
  std::vector<Span> wraps;  // in order: the bytes that `unwrapped` leaves out
  bool has_line_breaks = false;
  bool has_hyphen_at_break = false;

  bool ask(const Features& features, size_t offset) const {
    return classifier.decide(features, text.data() + offset);
  }
  std::string_view spelling(const RawToken& token) const {
    return {text.data() + token.start, token.end - token.start};
  }
  // For a run of letters.
  WordInfo find_word(Key key) const {
    const WordInfo word = vocabulary.find(key);
    return word.tag ? word : vocabulary.find_rare(key);
  }
  // The text of a token that `is_wrapped`, without the line break or a hyphen that it put there.
  std::string unwrapped(size_t start, size_t end) const;
};

// The number or letter of a list's item, as tokens: "2" and ".", or "(", "b" and ")".
struct ListMarker {
  size_t first, end;
  bool starts_sentence;
};

// Steps past blanks, and gives the number of line breaks among them.
size_t skip_blanks(std::string_view text, size_t& at);

// Whether these blanks hold a form feed. A page may end in the middle of a sentence, so they then
// count as one line break, however many blank lines there are.
inline bool has_page_break(std::string_view blanks) { return blanks.find('\f') != blanks.npos; }

// Reads `pieces` (runs of letters, of digits or of one mark, addresses and emoji) from `at`, and
// stops after the last one before `most_breaks` line breaks in a row, or the end.
void scan_pieces(Paragraph& paragraph, size_t& at, size_t most_breaks);

// One piece alone, without its gap and word.
RawToken piece_at(std::string_view text, size_t start);

Shape mark_shape(char32_t mark);

// Gives footnote marks the shape of a closing bracket. Like one, they join no word, and may stand
// between a full stop and the end of its sentence.
void find_footnote_marks(Paragraph& paragraph);

// Puts together again the words that are hyphenated across a line break.
void undo_hyphenation(Paragraph& paragraph);

// Where a line break falls inside a word, the next space from piece `at` on stands in for it.
void move_wrap_to(std::vector<RawToken>& pieces, size_t at);

// Makes one piece of each entry of the user's lexicon.
void join_entries(Paragraph& paragraph);

// Makes `tokens` of the pieces.
void join_pieces(Paragraph& paragraph);

// Makes `tokens` of the units, in place of all those steps.
void cut_words(Paragraph& paragraph);

// The markers of numbered and lettered lists, in order.
std::vector<ListMarker> find_list_markers(const Paragraph& paragraph);

// The tokens that follow a line break which the writer meant, as opposed to wrapping.
std::vector<size_t> find_line_ends(const Paragraph& paragraph);

// Without spaces, a line may wrap inside a word. Cuts again as if only those breaks were there.
void mend_wrapped_words(Paragraph& paragraph, std::vector<size_t>& line_ends);

// Without spaces, makes a sentence of each quotation in a row of them that runs to the end of a
// line.
void split_dialogue(Paragraph& paragraph);

// Starts a sentence at those lines and lists' items, and wherever else one has ended.
void find_sentence_ends(Paragraph& paragraph, const std::vector<size_t>& line_ends);

// Adds the words of the tokens to `out`; `offset` is where the paragraph's text lies in the whole.
void write_words(const Paragraph& paragraph, size_t offset, bool after_blank_line, Document& out);

// Runs them all on each paragraph of a text of under 4 GB, and adds the result to `out`.
void segment_paragraphs(const Knowledge& knowledge, std::string_view text, size_t offset,
                        bool sentence_per_line, Document& out);

}  // namespace hinshi
