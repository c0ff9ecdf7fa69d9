// Rejoins words that are hyphenated at the end of a line. "recom-" and "mended" become
// "recommended", but "well-" and "known" become "well-known".
#include <algorithm>

#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// How far `move_wrap_to` looks for the end of a word. The limit keeps the time linear.
constexpr size_t kMaxPiecesInWord = 32;

// Whether the hyphen between these two runs of letters is there only because of the line break.
bool is_soft(const Paragraph& paragraph, const RawToken& left, const RawToken& right,
             bool in_compound) {
  const bool are_both_upper = left.is(Shape::kUpper) && right.is(Shape::kUpper);
  if (!right.is(Shape::kLower) && !are_both_upper) return false;
  if (left.length < 2) return false;
  const Vocabulary& vocabulary = paragraph.vocabulary;
  const std::string_view start = paragraph.spelling(left);
  const std::string_view rest = paragraph.spelling(right);
  if (vocabulary.has(start, rest)) return true;
  if (vocabulary.has(start, "-", rest)) return false;
  if (vocabulary.find_rare(vocabulary.key(start, rest)).is_known()) return true;
  // Two known words are probably a compound. A very short one may just be a syllable.
  const bool are_words = left.word.is_known() && right.word.is_known();
  return !are_words || (right.length < 3 && !in_compound);
}

// Whether the hyphen before the piece at `right` is suspended, as in "pre- and post-war".
bool is_suspended(const TokenRange& pieces, size_t right) {
  const bool is_conjunction =
      pieces[right].word.is(WordInfo::kStarter) && pieces[right].length <= 3;
  return is_conjunction && !pieces[right + 1].is_glued();
}

// Extends `left` with the rest of its word, which is on the next line.
void join_word_parts(Paragraph& paragraph, RawToken& left, const RawToken& right) {
  // If a word takes more than two lines, only its last two parts are looked up.
  const size_t start = left.is_wrapped ? paragraph.wraps.back().end : left.start;
  paragraph.wraps.push_back({left.end, right.start});
  left.key = paragraph.vocabulary.key(paragraph.unwrapped(start, right.end));
  left.word = paragraph.find_word(left.key);
  left.extend(right);
  left.is_wrapped = true;
}

}  // namespace

void move_wrap_to(std::vector<RawToken>& pieces, size_t index) {
  const size_t end = std::min(index + kMaxPiecesInWord, pieces.size());
  while (index < end && pieces[index].is_glued()) ++index;
  if (index < end && pieces[index].gap == Gap::kSpace) pieces[index].gap = Gap::kWrap;
}

void undo_hyphenation(Paragraph& paragraph) {
  paragraph.wraps.clear();
  if (!paragraph.has_hyphen_at_break) return;
  std::vector<RawToken>& pieces = paragraph.pieces;
  size_t kept = 0;  // The pieces are filtered in place.
  for (size_t index = 0; index < pieces.size(); ++index) {
    RawToken piece = pieces[index];
    if (piece.gap == Gap::kLine && piece.is_alphanumeric()) {
      const RawToken last = pieces[kept - 1];
      const bool has_hyphen = last.is(Shape::kHyphen) && last.is_glued();
      RawToken& left = pieces[has_hyphen ? kept - 2 : kept - 1];
      const bool are_letters = left.is_letters() && piece.is_letters();
      const bool in_compound = TokenRange(pieces)[index + 1].is(Shape::kHyphen);  // "mother-in-law"
      const bool has_soft_hyphen = peek(paragraph.text, last.end) == kSoftHyphen;
      const bool is_one_word =
          are_letters &&
          (has_hyphen ? is_soft(paragraph, left, piece, in_compound) : has_soft_hyphen);
      if (is_one_word) {
        join_word_parts(paragraph, left, piece);
        if (has_hyphen) --kept;
        move_wrap_to(pieces, index + 1);
        continue;
      }
      // Otherwise the hyphen stays, and the line break after it may still be removed.
      if (has_hyphen && left.is_alphanumeric() && (are_letters || !piece.is_capitalized())) {
        if (is_suspended(TokenRange(pieces), index)) {
          piece.gap = Gap::kWrap;
        } else {
          paragraph.wraps.push_back({last.end, piece.start});
          piece.gap = Gap::kNone;
          move_wrap_to(pieces, index + 1);
        }
      }
    }
    pieces[kept++] = piece;
  }
  pieces.resize(kept);
}

std::string Paragraph::unwrapped(size_t start, size_t end) const {
  std::string word;
  auto wrap = std::partition_point(wraps.begin(), wraps.end(),
                                   [&](const Span& span) { return span.start < start; });
  for (; wrap != wraps.end() && wrap->end <= end; ++wrap) {
    word += text.substr(start, wrap->start - start);
    start = wrap->end;
  }
  word += text.substr(start, end - start);
  return word;
}

}  // namespace hinshi
