// Joins pieces into tokens. For each gap between two pieces, rules settle the clear cases, and the
// classifier is asked about the others, with a prior from PunctuationPriors.
#include <algorithm>

#include "segmenting/characters.hpp"
#include "segmenting/punctuation_priors.hpp"

namespace hinshi {
namespace {

constexpr size_t kMaxSpacedWordLength = 60;  // In characters.

// Packs a piece's shape and its length, which is capped.
uint64_t rough_shape(const RawToken& piece) {
  return pack(piece.shape, std::min<int>(piece.length, piece.is_letters() ? 4 : 6));
}

// Where a gap is, relative to a punctuation mark. kNoMark means that both sides are punctuation, or
// neither is. kSpace is a space that may be inside a word. Models hash these values.
enum Side { kNoMark, kLeftOfMark, kRightOfMark, kSpace };

class Joiner : PunctuationPriors {
 public:
  explicit Joiner(Paragraph& paragraph) : PunctuationPriors(paragraph), tokens_(paragraph.tokens) {}

  void run() {
    tokens_.clear();
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const bool has_inner_spaces = vocabulary.spaces_letters() || vocabulary.spaces_digits();
    for (size_t index = 0; index < pieces_.size(); ++index) {
      const RawToken& piece = pieces_[index];
      const bool joins = (piece.is_glued() || has_inner_spaces) && joins_previous(index);
      if (joins) {
        tokens_.back().extend(piece);
      } else {
        if (is_extended_) look_up(tokens_.back());
        tokens_.push_back(piece);
      }
      is_extended_ = joins;
    }
    if (is_extended_) look_up(tokens_.back());
  }

 private:
  bool joins_previous(size_t index) {
    if (pieces_[index].is_entry || pieces_[index - 1].is_entry) return false;
    return pieces_[index].is_glued() ? joins_glued(index) : joins_spaced(index);
  }

  // Updates the key and the vocabulary's information for a token that has been extended.
  void look_up(RawToken& token) const {
    token.key = token.is_wrapped
                    ? paragraph_.vocabulary.key(paragraph_.unwrapped(token.start, token.end))
                    : paragraph_.vocabulary.key(paragraph_.spelling(token));
    token.word = paragraph_.vocabulary.find(token.key);
  }

  bool joins_punctuation(size_t index) {
    const RawToken& previous = pieces_[index - 1];
    const RawToken& current = pieces_[index];
    if (current.is(Shape::kApostrophe)) {
      if (tokens_.back().has_period && after(index).is(Shape::kLower)) return true;  // "U.K.'s"
      if (!after(index).is_alphanumeric()) quotation_end_ = 0;
    }
    // An abbreviation ends at its period, as in "U.S.?". Only a hyphen may continue it.
    const bool continues = current.is(Shape::kHyphen) && after(index).is_alphanumeric();
    if (tokens_.back().has_period && !continues) return false;
    const bool is_arrow =
        is_one_of(character(previous), U"-=<>") && is_one_of(character(current), U"-=<>");
    return ask(index, kNoMark, usually(is_arrow), index - 1, index);
  }

  // Whether this is the period in "3.º" or "2.ª".
  bool is_ordinal(size_t mark) const {
    return pieces_[mark].is(Shape::kPeriod) && before(mark).is(Shape::kNumber) &&
           is_one_of(character(after(mark)), U"ºª");
  }

  // Decides about two pieces with no space between them.
  bool joins_glued(size_t index) {
    const RawToken& previous = pieces_[index - 1];
    const RawToken& current = pieces_[index];
    if (previous.is_pattern() || current.is_pattern()) return false;
    if (previous.is(Shape::kOpen) || current.is(Shape::kClose)) return false;
    if (current.is(Shape::kComma, Shape::kQuote) && !after(index).is_alphanumeric()) return false;
    if (previous.is(Shape::kQuote) && !before(index - 1).is_alphanumeric()) return false;
    if (current.is(Shape::kPeriod) && previous.is_letters() && !after(index).is_alphanumeric()) {
      return abbreviates(index);
    }
    if (previous.is_punctuation() && current.is_punctuation()) return joins_punctuation(index);
    if (!previous.is_punctuation() && !current.is_punctuation()) {
      return ask(index, kNoMark, digits_prior(index, tokens_.back()), index - 1, index);
    }
    return joins_word_and_mark(index);
  }

  // Decides about the gap between a punctuation mark and a run of letters or digits.
  bool joins_word_and_mark(size_t index) {
    const Side side = pieces_[index].is_punctuation() ? kLeftOfMark : kRightOfMark;
    const size_t mark = side == kLeftOfMark ? index : index - 1;
    if (belongs_to_word(mark)) return true;
    if (before(mark).is_alphanumeric() && after(mark).is_alphanumeric()) {
      if (is_decimal(mark) || is_ordinal(mark)) return true;
      Prior prior = inner_mark_prior(mark, side == kLeftOfMark);
      // A mark that is joined on its left side tends to be joined on its right side too.
      if (side == kRightOfMark && !pieces_[mark].is(Shape::kPeriod)) {
        prior = is_extended_ ? std::max(prior, kUsually) : kSeldom;
      }
      return ask(index, side, prior, mark - 1, mark + 1);
    }
    const Prior prior = side == kLeftOfMark ? last_mark_prior(mark, index < quotation_end_)
                                            : first_mark_prior(mark);
    const bool joins = ask(index, side, prior, mark - 1, mark + 1);
    // A separate apostrophe opens a quotation before a word, and closes one after a word.
    if (pieces_[mark].is(Shape::kApostrophe) && !joins) {
      quotation_end_ = side == kLeftOfMark ? 0 : index + kMaxQuotationPieces;
    }
    return joins;
  }

  // Asks the classifier about the gap before the piece at `index`. `left_index` and `right_index`
  // are the pieces on either side of the gap or, if the gap is next to a mark, on either side of
  // that.
  bool ask(size_t index, Side side, Prior prior, size_t left_index, size_t right_index) const {
    const RawToken& mark = side == kNoMark ? kNoToken : pieces_[left_index + 1];
    const RawToken& left = before(left_index + 1);
    const RawToken& right = after(right_index - 1);
    const bool has_left = !left.is(Shape::kNone);
    const bool has_right = !right.is(Shape::kNone);
    const RawToken& far_left = has_left ? before(left_index) : kNoToken;
    const RawToken& far_right = has_right ? after(right_index) : kNoToken;
    const auto kind = [&](const RawToken& piece) {
      if (piece.is_alphanumeric()) return piece.is_letters() ? Shape::kLower : Shape::kNumber;
      return side == kNoMark ? piece.shape : Shape::kNone;
    };
    const Key mark_key = mark.is(Shape::kSymbol) ? mark.key : Key(mark.shape);
    const uint64_t gap_kind = (pack(side, prior, kind(left), kind(right)) << 32) | mark_key;
    // Describes how the word goes on past another mark, as "a-b-c" does. It is 0 if the word ends.
    const auto tail = [](const RawToken& next_mark, const RawToken& piece) -> uint64_t {
      if (next_mark.is(Shape::kNone) || !piece.is_alphanumeric()) return 0;
      return pack(next_mark.shape, piece.shape, piece.is_letters() ? 0 : piece.length);
    };
    const uint64_t left_tail = tail(far_left, before(left_index - 1));
    const uint64_t right_tail = tail(far_right, after(right_index + 1));

    Features features(Question::kJoin, prior);
    features.add<0>(gap_kind);
    features.add<1>(gap_kind, left.key);
    features.add<2>(gap_kind, right.key);
    features.add<3>(gap_kind, left.key, right.key);
    features.add<4>(gap_kind, rough_shape(left));
    features.add<5>(gap_kind, rough_shape(right));
    features.add<6>(gap_kind, rough_shape(left), rough_shape(right));
    features.add<7>(gap_kind, rough_shape(left), rough_shape(right),
                    (left_tail << 32) | right_tail);
    features.add<8>(gap_kind, right.shape, right.length > 1);
    features.add<9>(gap_kind, left_tail != 0, right_tail != 0);
    features.add<10>(gap_kind, pack(left.word.tag, far_left.is_alphanumeric()));
    features.add<11>(gap_kind, pack(right.word.tag, far_right.is_alphanumeric()));
    features.add<12>(gap_kind, has_right ? kNoKey : pack(left.shape, pieces_[right_index].shape));
    features.add<13>(gap_kind, left.is_letters() ? ascii_lower(paragraph_.text[left.end - 1]) : 0);
    if (mark.is(Shape::kHyphen) && left.is_alphanumeric() && right.is_alphanumeric()) {
      const Vocabulary& vocabulary = paragraph_.vocabulary;
      const bool is_phrase = right_tail && right.word.is(WordInfo::kStarter);  // "over-the-counter"
      const bool is_affix = !is_phrase && (vocabulary.has(paragraph_.spelling(left), "-") ||
                                           vocabulary.has("-", paragraph_.spelling(right)));
      features.add<14>(gap_kind, is_affix);
      features.add<15>(gap_kind, pack(is_affix, left.shape, bucket(left.length, 4, 6)));
    }
    return paragraph_.ask(features, pieces_[index].start);
  }

  // Decides about a space that may be inside a Vietnamese word, or a number such as "1 500".
  bool joins_spaced(size_t index) const {
    const RawToken& previous = pieces_[index - 1];
    const RawToken& current = pieces_[index];
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const bool in_word =
        vocabulary.spaces_letters() && previous.is_letters() && current.is_letters();
    const bool in_number =
        vocabulary.spaces_digits() && previous.is(Shape::kNumber) && current.is(Shape::kNumber);
    if ((!in_word && !in_number) || tokens_.back().length > kMaxSpacedWordLength) return false;
    size_t gap_end = previous.end;
    const char32_t gap = next_character(paragraph_.text, gap_end);
    const bool is_single_space = fold(gap) == ' ' && gap_end == current.start;
    if (!is_single_space) return false;

    const RawToken& far_left = pieces_[index - 2];
    const RawToken& far_right = pieces_[index + 1];
    const auto is_word = [&](const RawToken& first, const RawToken& last) {
      if (!first.is_letters() || !last.is_letters()) return false;
      const std::string_view both = paragraph_.text.substr(first.start, last.end - first.start);
      return vocabulary.has(both);
    };
    const uint64_t gap_kind = pack(kSpace, in_word);
    Features features(Question::kJoin, kSeldom);
    features.add<0>(gap_kind, is_extended_);
    features.add<1>(gap_kind, previous.key);
    features.add<2>(gap_kind, current.key);
    features.add<3>(gap_kind, previous.key, current.key);
    features.add<4>(gap_kind, previous.key, is_extended_);
    features.add<5>(gap_kind, current.key, far_right.key);
    features.add<6>(gap_kind, far_left.key, previous.key);
    features.add<7>(gap_kind, pack(is_extended_, is_word(previous, current),
                                   is_word(current, far_right), is_word(tokens_.back(), current)));
    features.add<8>(gap_kind, pack(far_left.shape, previous.shape, current.shape, is_extended_));
    features.add<9>(gap_kind,
                    pack(previous.shape, current.shape, far_right.shape, previous.word.casing()));
    features.add<10>(gap_kind, pack(previous.word.tag, current.word.tag));
    features.add<11>(gap_kind, rough_shape(previous), rough_shape(current));
    return paragraph_.ask(features, current.start);
  }

  std::vector<RawToken>& tokens_;
  bool is_extended_ = false;  // Whether the last token has several pieces.
  size_t quotation_end_ = 0;  // Before this piece, an apostrophe may be a closing quote.
};

}  // namespace

void join_pieces(Paragraph& paragraph) { Joiner(paragraph).run(); }

}  // namespace hinshi
