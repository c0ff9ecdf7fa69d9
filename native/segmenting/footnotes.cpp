// The marks in "It failed.² We", "It failed.[2] We" and, as PDF readers give it, "It failed.2 We".
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// With fewer letters it is a unit or a variable, and the mark a power: "km²".
constexpr size_t kMinWordLength = 3;
constexpr size_t kMaxDigits = 3;

bool is_raised(const Paragraph& paragraph, const RawToken& piece) {
  return piece.is(Shape::kNumber, Shape::kSymbol) &&
         is_one_of(peek(paragraph.text, piece.start), U"⁰¹²³⁴⁵⁶⁷⁸⁹†‡");
}

bool is_word(const RawToken& piece) { return piece.is_letters() && piece.length >= kMinWordLength; }

// Whether the piece at `at` follows a sentence's last mark, or quotes and brackets that close
// there.
bool follows_final_mark(const TokenRange& pieces, size_t at) {
  const RawToken& previous = pieces[at - 1];
  if (previous.is(Shape::kQuote, Shape::kApostrophe, Shape::kClose)) {
    return previous.is_glued() && pieces[at - 2].is_final_mark();
  }
  return previous.is_final_mark();
}

// Plain digits need more evidence: a whole word before the stop, unlike "fig.2" or "v1.2", and a
// capital or the end of the paragraph after them.
bool is_plain_mark(const Paragraph& paragraph, const TokenRange& pieces, size_t at) {
  const RawToken& next = pieces[at + 1];
  if (pieces[at].length > kMaxDigits || next.is_glued()) return false;
  if (!next.is_capitalised() && !next.is(Shape::kQuote, Shape::kNone)) return false;
  if (!follows_final_mark(pieces, at)) return false;
  if (!pieces[at - 1].is(Shape::kStop)) return true;
  const RawToken& word = pieces[at - 2];
  return pieces[at - 1].is_glued() && is_word(word) && word.word.tag && !word.is(Shape::kUpper) &&
         !paragraph.vocabulary.has(paragraph.spelling(word), ".");
}

// How many pieces the mark that starts at `at` has, or 0 if there is none.
size_t mark_length(const Paragraph& paragraph, const TokenRange& pieces, size_t at,
                   bool follows_mark) {
  const RawToken& piece = pieces[at];
  const RawToken& previous = pieces[at - 1];
  if (is_raised(paragraph, piece)) {
    const bool follows_clause =
        previous.is_final_mark() || previous.is(Shape::kComma, Shape::kColon, Shape::kSemicolon,
                                                Shape::kQuote, Shape::kApostrophe, Shape::kClose);
    // "¹Note" and "¹⁴C" start with theirs.
    if (pieces[at + 1].is_glued() && pieces[at + 1].is_alphanumeric()) return 0;
    return follows_clause || is_word(previous) ? 1 : 0;
  }
  if (piece.is(Shape::kNumber)) return is_plain_mark(paragraph, pieces, at) ? 1 : 0;
  if (paragraph.spelling(piece) != "[" || !(follows_mark || follows_final_mark(pieces, at)))
    return 0;
  const bool is_label = pieces[at + 1].is_alphanumeric() && pieces[at + 1].length <= kMaxDigits;
  return is_label && paragraph.spelling(pieces[at + 2]) == "]" ? 3 : 0;
}

// Whether the piece at `at` leads on to another raised mark: "²,³" or "¹⁻³".
bool links_marks(const Paragraph& paragraph, const TokenRange& pieces, size_t at) {
  return pieces[at].is_glued() && is_one_of(peek(paragraph.text, pieces[at].start), U",-–⁻˒") &&
         pieces[at + 1].is_glued() && is_raised(paragraph, pieces[at + 1]);
}

}  // namespace

void find_footnote_marks(Paragraph& paragraph) {
  const TokenRange pieces(paragraph.pieces);
  size_t mark_end = 0;
  for (size_t at = 1; at < pieces.size(); ++at) {
    if (!pieces[at].is(Shape::kNumber, Shape::kSymbol, Shape::kOpen) || !pieces[at].is_glued())
      continue;
    if (const size_t length = mark_length(paragraph, pieces, at, at == mark_end)) {
      mark_end = at + length;
      while (links_marks(paragraph, pieces, mark_end)) mark_end += 2;
      for (size_t part = at; part < mark_end; ++part) paragraph.pieces[part].shape = Shape::kClose;
    }
  }
}

}  // namespace hinshi
