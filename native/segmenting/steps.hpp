// The steps that segment one paragraph. `segment_paragraphs` runs them in this order:
//
//   a language with spaces        a language without spaces
//   ----------------------        -------------------------
//   scan_pieces                   Alphabet::read
//   find_footnote_marks           find_word_boundaries
//   undo_hyphenation              find_line_ends
//   join_entries                  mend_wrapped_words
//   join_pieces                   split_dialogue
//   find_line_ends                find_sentence_ends
//   find_sentence_ends            write_words
//   write_words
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

// The model's tables, and the user's words, which all steps use.
struct SegmenterTables {
  const Vocabulary& vocabulary;
  const Classifier& classifier;
  const UserWords& user_words;
  const GapScorer* gaps;  // Null, unless the language is written without spaces.

  bool is_unspaced() const { return gaps != nullptr; }
};

// The state of one paragraph as it goes through the steps.
struct Paragraph : SegmenterTables {
  std::string_view text;  // It may include other paragraphs.
  std::vector<RawToken> pieces;
  std::vector<RawToken> tokens;
  std::vector<Unit> units;  // A language without spaces has these in place of pieces.
  std::vector<Span> wraps;  // The line breaks and hyphens that were removed from words, in order.
  bool has_line_breaks = false;
  bool has_hyphen_at_break = false;

  // Asks the classifier about the gap or token at this byte offset.
  bool ask(const Features& features, size_t offset) const {
    return classifier.decide(features, text.data() + offset);
  }
  std::string_view spelling(const RawToken& token) const {
    return {text.data() + token.start, token.end - token.start};
  }
  // Looks up a run of letters, among the rare words too.
  WordInfo find_word(Key key) const {
    const WordInfo word = vocabulary.find(key);
    return word.is_known() ? word : vocabulary.find_rare(key);
  }
  // Returns a part of the text without its `wraps`.
  std::string unwrapped(size_t start, size_t end) const;
};

// The tokens [first, end) that number or letter an item of a list: "2" and ".", or "(", "b" and
// ")".
struct ListMarker {
  size_t first;
  size_t end;
  bool starts_sentence;
};

// Moves `position` past any blanks, and returns the number of line breaks among them.
size_t skip_blanks(std::string_view text, size_t& position);

// Whether these blanks include a form feed. A page may end in the middle of a sentence, so they
// then count as one line break, however many blank lines there are.
inline bool has_page_break(std::string_view blanks) { return blanks.find('\f') != blanks.npos; }

// Fills `pieces`, reading from `position` up to `max_breaks` line breaks in a row, or the end of
// the text. Leaves `position` after the last piece.
void scan_pieces(Paragraph& paragraph, size_t& position, size_t max_breaks);

// Scans the single piece that starts at `start`. Its `gap` and `word` are not set.
RawToken piece_at(std::string_view text, size_t start);

// Returns the shape of a punctuation mark or symbol.
Shape mark_shape(char32_t mark);

// Gives footnote marks the shape of a closing bracket. Like one, they never join a word, and may
// come between a period and the end of its sentence.
void find_footnote_marks(Paragraph& paragraph);

// Rejoins the words that are hyphenated across a line break.
void undo_hyphenation(Paragraph& paragraph);

// Call this after removing a line break from inside a word. It turns the next space, from the piece
// at `index` on, into a Gap::kWrap, so that `find_line_ends` still sees the lines.
void move_wrap_to(std::vector<RawToken>& pieces, size_t index);

// Merges the pieces of each entry of the user's lexicon into one.
void join_entries(Paragraph& paragraph);

// Fills `tokens` by joining pieces.
void join_pieces(Paragraph& paragraph);

// Fills `tokens` by joining units.
void find_word_boundaries(Paragraph& paragraph);

// Returns the markers of numbered and lettered lists, in order.
std::vector<ListMarker> find_list_markers(const Paragraph& paragraph);

// Returns the indexes of the tokens that follow an intended line break, as opposed to wrapping.
std::vector<size_t> find_line_ends(const Paragraph& paragraph);

// In a language without spaces, a line may wrap inside a word. This removes the breaks that are not
// in `line_ends`, finds the word boundaries again, and updates `line_ends`.
void mend_wrapped_words(Paragraph& paragraph, std::vector<size_t>& line_ends);

// In a language without spaces, makes a sentence of each quotation in a series that runs to the end
// of a line.
void split_dialogue(Paragraph& paragraph);

// Sets `starts_sentence` after intended line breaks, at list items, and wherever else a sentence
// ends.
void find_sentence_ends(Paragraph& paragraph, const std::vector<size_t>& line_ends);

// Splits the tokens into words, and adds them to `out`, with `offset` added to their spans.
void write_words(const Paragraph& paragraph, size_t offset, bool after_blank_line, Document& out);

// Runs all steps on each paragraph of the text, and adds the result to `out`. The text must be
// shorter than 4 GB.
void segment_paragraphs(const SegmenterTables& tables, std::string_view text, size_t offset,
                        bool sentence_per_line, Document& out);

}  // namespace hinshi
