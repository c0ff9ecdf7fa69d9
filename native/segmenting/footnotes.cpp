// Finds footnote marks, as in "It failed.² We" and "It failed.[2] We". Text that is extracted from
// a PDF has "It failed.2 We".
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// A shorter word is probably a unit or a variable, and the mark an exponent: "km²".
constexpr size_t kMinWordLength = 3;
constexpr size_t kMaxDigits = 3;

bool is_superscript(const Paragraph& paragraph, const RawToken& piece) {
  return piece.is(Shape::kNumber, Shape::kSymbol) &&
         is_one_of(peek(paragraph.text, piece.start), U"⁰¹²³⁴⁵⁶⁷⁸⁹†‡");
}

bool is_word(const RawToken& piece) { return piece.is_letters() && piece.length >= kMinWordLength; }

// Whether the piece at `index` follows sentence-final punctuation, or a closing quote or bracket
// that follows it.
bool follows_sentence_end(const TokenRange& pieces, size_t index) {
  const RawToken& previous = pieces[index - 1];
  if (previous.is(Shape::kQuote, Shape::kApostrophe, Shape::kClose)) {
    return previous.is_glued() && pieces[index - 2].is_final_punctuation();
  }
  return previous.is_final_punctuation();
}

// Ordinary digits need more evidence than a superscript: a whole word before the period, unlike
// "fig.2" or "v1.2", and a capital or the end of the paragraph after them.
bool is_plain_mark(const Paragraph& paragraph, const TokenRange& pieces, size_t index) {
  const RawToken& next = pieces[index + 1];
  if (pieces[index].length > kMaxDigits || next.is_glued()) return false;
  if (!next.is_capitalized() && !next.is(Shape::kQuote, Shape::kNone)) return false;
  if (!follows_sentence_end(pieces, index)) return false;
  if (!pieces[index - 1].is(Shape::kPeriod)) return true;
  const RawToken& word = pieces[index - 2];
  if (!pieces[index - 1].is_glued() || !is_word(word) || word.is(Shape::kUpper)) return false;
  return word.word.is_known() && !paragraph.vocabulary.has(paragraph.spelling(word), ".");
}

// Returns the number of pieces in the mark that starts at `index`, or 0 if none starts there.
size_t mark_length(const Paragraph& paragraph, const TokenRange& pieces, size_t index,
                   bool follows_mark) {
  const RawToken& piece = pieces[index];
  const RawToken& previous = pieces[index - 1];
  if (is_superscript(paragraph, piece)) {
    const bool follows_clause = previous.is_final_punctuation() ||
                                previous.is(Shape::kComma, Shape::kColon, Shape::kSemicolon,
                                            Shape::kQuote, Shape::kApostrophe, Shape::kClose);
    // In "¹Note" and "¹⁴C", the superscript belongs to what follows.
    if (pieces[index + 1].is_glued() && pieces[index + 1].is_alphanumeric()) return 0;
    return follows_clause || is_word(previous) ? 1 : 0;
  }
  if (piece.is(Shape::kNumber)) return is_plain_mark(paragraph, pieces, index) ? 1 : 0;
  // The remaining kind has three pieces: "[", a label and "]".
  if (paragraph.spelling(piece) != "[") return 0;
  if (!follows_mark && !follows_sentence_end(pieces, index)) return 0;
  const bool is_label =
      pieces[index + 1].is_alphanumeric() && pieces[index + 1].length <= kMaxDigits;
  return is_label && paragraph.spelling(pieces[index + 2]) == "]" ? 3 : 0;
}

// Whether the piece at `index` links two superscripts, as in "²,³" or "¹⁻³".
bool links_marks(const Paragraph& paragraph, const TokenRange& pieces, size_t index) {
  return pieces[index].is_glued() &&
         is_one_of(peek(paragraph.text, pieces[index].start), U",-–⁻˒") &&
         pieces[index + 1].is_glued() && is_superscript(paragraph, pieces[index + 1]);
}

}  // namespace

void find_footnote_marks(Paragraph& paragraph) {
  const TokenRange pieces(paragraph.pieces);
  size_t mark_end = 0;
  for (size_t index = 1; index < pieces.size(); ++index) {
    if (!pieces[index].is(Shape::kNumber, Shape::kSymbol, Shape::kOpen) ||
        !pieces[index].is_glued()) {
      continue;
    }
    const bool follows_mark = index == mark_end;
    if (const size_t length = mark_length(paragraph, pieces, index, follows_mark)) {
      mark_end = index + length;
      while (links_marks(paragraph, pieces, mark_end)) mark_end += 2;
      for (size_t part = index; part < mark_end; ++part) {
        paragraph.pieces[part].shape = Shape::kClose;
      }
    }
  }
}

}  // namespace hinshi
