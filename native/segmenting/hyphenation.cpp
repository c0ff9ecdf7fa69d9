// "recom-" and "mended" on two lines are one word; "well-" and "known" are "well-known".
#include <algorithm>

#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// Whether the hyphen between these two runs of letters is there only because of the line break.
bool is_soft(const Paragraph& paragraph, const RawToken& left, const RawToken& right,
             bool in_compound) {
  if (!right.is(Shape::kLower) && !(left.is(Shape::kUpper) && right.is(Shape::kUpper)))
    return false;
  const std::string_view start = paragraph.spelling(left), rest = paragraph.spelling(right);
  if (left.length < 2) return false;
  const bool has_whole = paragraph.vocabulary.has(start, rest);
  if (has_whole || paragraph.vocabulary.has(start, "-", rest)) return has_whole;
  if (paragraph.vocabulary.find_rare(paragraph.vocabulary.key(start, rest)).tag) return true;
  // Many a syllable is a word too, but seldom do two long ones make an unknown word.
  return !left.word.tag || !right.word.tag || (right.length < 3 && !in_compound);
}

// "pre-" before "and post-war".
bool is_suspended(const TokenRange& pieces, size_t right) {
  return pieces[right].word.is(WordInfo::kStarter) && pieces[right].length <= 3 &&
         !pieces[right + 1].is_glued();
}

}  // namespace

void move_wrap_to(std::vector<RawToken>& pieces, size_t at) {
  // Giving up on an endless word keeps the time linear.
  const size_t end = std::min(at + 32, pieces.size());
  while (at < end && pieces[at].is_glued()) ++at;
  if (at < end && pieces[at].gap == Gap::kSpace) pieces[at].gap = Gap::kWrap;
}

void undo_hyphenation(Paragraph& paragraph) {
  paragraph.wraps.clear();
  if (!paragraph.has_hyphen_at_break) return;
  std::vector<RawToken>& pieces = paragraph.pieces;
  size_t kept = 0;
  for (size_t at = 0; at < pieces.size(); ++at) {
    RawToken piece = pieces[at];
    if (piece.gap == Gap::kLine && piece.is_alphanumeric()) {
      const RawToken last = pieces[kept - 1];
      const bool has_hyphen = last.is(Shape::kHyphen) && last.is_glued();
      RawToken& left = pieces[kept - 1 - has_hyphen];
      const bool are_letters = left.is_letters() && piece.is_letters();
      const bool in_compound = TokenRange(pieces)[at + 1].is(Shape::kHyphen);  // "mother-in-law"
      const bool has_soft_hyphen = peek(paragraph.text, last.end) == kSoftHyphen;
      if (are_letters &&
          (has_hyphen ? is_soft(paragraph, left, piece, in_compound) : has_soft_hyphen)) {
        paragraph.wraps.push_back({left.end, piece.start});
        // Only the last two parts of a word that takes several lines are looked up.
        const size_t start = left.is_wrapped ? paragraph.wraps.end()[-2].end : left.start;
        left.key = paragraph.vocabulary.key(paragraph.unwrapped(start, piece.end));
        left.word = paragraph.find_word(left.key);
        left.extend(piece);
        left.is_wrapped = true;
        kept -= has_hyphen;
        move_wrap_to(pieces, at + 1);
        continue;
      }
      if (has_hyphen && left.is_alphanumeric() && (are_letters || !piece.is_capitalised())) {
        if (is_suspended(TokenRange(pieces), at)) {
          piece.gap = Gap::kWrap;
        } else {
          paragraph.wraps.push_back({last.end, piece.start});
          piece.gap = Gap::kNone;
          move_wrap_to(pieces, at + 1);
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
                                   [&](const Span& each) { return each.start < start; });
  for (; wrap != wraps.end() && wrap->end <= end; start = wrap++->end) {
    word += text.substr(start, wrap->start - start);
  }
  return word += text.substr(start, end - start);
}

}  // namespace hinshi
