// Decides which pieces belong to one token.
#include <algorithm>

#include "segmenting/characters.hpp"
#include "segmenting/punctuation_priors.hpp"

namespace hinshi {
namespace {

constexpr size_t kLongestSpacedWord = 60;  // characters

// The shape and rough length of a piece.
uint64_t rough_shape(const RawToken& piece) {
  return pack(piece.shape, std::min<int>(piece.length, piece.is_letters() ? 4 : 6));
}

enum Side { kNoMark, kLeftOfMark, kRightOfMark };

class Joiner : PunctuationPriors {
 public:
  explicit Joiner(Paragraph& paragraph) : PunctuationPriors(paragraph), tokens_(paragraph.tokens) {}

  void run() {
    tokens_.clear();
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const bool has_inner_spaces = vocabulary.spaces_letters() || vocabulary.spaces_digits();
    for (size_t at = 0; at < pieces_.size(); ++at) {
      const RawToken& piece = pieces_[at];
      const bool joins = (piece.is_glued() || has_inner_spaces) && !piece.is_entry &&
                         !pieces_[at - 1].is_entry &&
                         (piece.is_glued() ? joins_glued(at) : joins_spaced(at));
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
  void look_up(RawToken& token) const {
    token.key = token.is_wrapped
                    ? paragraph_.vocabulary.key(paragraph_.unwrapped(token.start, token.end))
                    : paragraph_.vocabulary.key(paragraph_.spelling(token));
    token.word = paragraph_.vocabulary.find(token.key);
  }

  bool joins_marks(size_t at) {
    const RawToken &a = pieces_[at - 1], &b = pieces_[at];
    if (b.is(Shape::kApostrophe)) {
      if (tokens_.back().has_stop && after(at).is(Shape::kLower)) return true;  // "U.K.'s"
      if (!after(at).is_alphanumeric()) quotation_end_ = 0;
    }
    // An abbreviation ends with its stop: "U.S.?". Only a hyphen may lead on to more.
    if (tokens_.back().has_stop && !(b.is(Shape::kHyphen) && after(at).is_alphanumeric()))
      return false;
    const bool is_arrow = is_one_of(character(a), U"-=<>") && is_one_of(character(b), U"-=<>");
    return ask(at, kNoMark, usually(is_arrow), at - 1, at);
  }

  // "3.º" and "2.ª"
  bool is_ordinal(size_t mark) const {
    return pieces_[mark].is(Shape::kStop) && before(mark).is(Shape::kNumber) &&
           is_one_of(character(after(mark)), U"ºª");
  }

  bool joins_glued(size_t at) {
    const RawToken &a = pieces_[at - 1], &b = pieces_[at];
    if (a.is_pattern() || b.is_pattern()) return false;
    if (a.is(Shape::kOpen) || b.is(Shape::kClose)) return false;
    if (b.is(Shape::kComma, Shape::kQuote) && !after(at).is_alphanumeric()) return false;
    if (a.is(Shape::kQuote) && !before(at - 1).is_alphanumeric()) return false;
    if (b.is(Shape::kStop) && a.is_letters() && !after(at).is_alphanumeric())
      return abbreviates(at);
    if (a.is_mark() && b.is_mark()) return joins_marks(at);
    if (!a.is_mark() && !b.is_mark())
      return ask(at, kNoMark, digits_prior(at, tokens_.back()), at - 1, at);
    const Side side = b.is_mark() ? kLeftOfMark : kRightOfMark;
    const size_t mark = side == kLeftOfMark ? at : at - 1;
    if (belongs_to_word(mark)) return true;
    if (before(mark).is_alphanumeric() && after(mark).is_alphanumeric()) {
      if (is_decimal(mark) || is_ordinal(mark)) return true;
      Prior prior = inner_mark_prior(mark, side == kLeftOfMark);
      // The second side of a mark tends to go as the first did.
      if (side == kRightOfMark && !pieces_[mark].is(Shape::kStop)) {
        prior = !is_extended_ ? kSeldom : std::max(prior, kUsually);
      }
      return ask(at, side, prior, mark - 1, mark + 1);
    }
    const Prior prior =
        side == kLeftOfMark ? last_mark_prior(mark, at < quotation_end_) : first_mark_prior(mark);
    const bool joins = ask(at, side, prior, mark - 1, mark + 1);
    if (pieces_[mark].is(Shape::kApostrophe) && !joins) {
      quotation_end_ = side == kLeftOfMark ? 0 : at + kLongestQuotation;
    }
    return joins;
  }

  // Asks about the gap before `at`, given the pieces on the left and right of it, or of its mark.
  bool ask(size_t at, Side side, Prior prior, size_t left_at, size_t right_at) const {
    const RawToken& mark = side == kNoMark ? kNoToken : pieces_[left_at + 1];
    const RawToken& left = before(left_at + 1);
    const RawToken& right = after(right_at - 1);
    const bool has_left = !left.is(Shape::kNone), has_right = !right.is(Shape::kNone);
    const RawToken& far_left = has_left ? before(left_at) : kNoToken;
    const RawToken& far_right = has_right ? after(right_at) : kNoToken;
    const auto kind = [&](const RawToken& piece) {
      if (piece.is_alphanumeric()) return piece.is_letters() ? Shape::kLower : Shape::kNumber;
      return side == kNoMark ? piece.shape : Shape::kNone;
    };
    const uint64_t setting = pack(side, prior, kind(left), kind(right)) << 32 |
                             (mark.is(Shape::kSymbol) ? mark.key : Key(mark.shape));
    const auto inner = [](const RawToken& mark, const RawToken& piece) {
      return piece.is_alphanumeric()
                 ? pack(mark.shape, piece.shape, piece.is_letters() ? 0 : piece.length)
                 : 0;
    };
    const uint64_t left_tail = far_left.is(Shape::kNone) ? 0 : inner(far_left, before(left_at - 1));
    const uint64_t right_tail =
        far_right.is(Shape::kNone) ? 0 : inner(far_right, after(right_at + 1));

    Features features(Question::kJoin, prior);
    features.add<0>(setting);
    features.add<1>(setting, left.key);
    features.add<2>(setting, right.key);
    features.add<3>(setting, left.key, right.key);
    features.add<4>(setting, rough_shape(left));
    features.add<5>(setting, rough_shape(right));
    features.add<6>(setting, rough_shape(left), rough_shape(right));
    features.add<7>(setting, rough_shape(left), rough_shape(right), left_tail << 32 | right_tail);
    features.add<8>(setting, right.shape, right.length > 1);
    features.add<9>(setting, left_tail != 0, right_tail != 0);
    features.add<10>(setting, pack(left.word.tag, far_left.is_alphanumeric()));
    features.add<11>(setting, pack(right.word.tag, far_right.is_alphanumeric()));
    features.add<12>(setting, has_right ? kNoKey : pack(left.shape, pieces_[right_at].shape));
    features.add<13>(setting, left.is_letters() ? paragraph_.text[left.end - 1] | 0x20 : 0);
    if (mark.is(Shape::kHyphen) && left.is_alphanumeric() && right.is_alphanumeric()) {
      const Vocabulary& vocabulary = paragraph_.vocabulary;
      const bool is_phrase = right_tail && right.word.is(WordInfo::kStarter);  // "over-the-counter"
      const bool is_affix = !is_phrase && (vocabulary.has(paragraph_.spelling(left), "-") ||
                                           vocabulary.has("-", paragraph_.spelling(right)));
      features.add<14>(setting, is_affix);
      features.add<15>(setting, pack(is_affix, left.shape, bucket(left.length, 4, 6)));
    }
    return paragraph_.ask(features, pieces_[at].start);
  }

  bool joins_spaced(size_t at) const {
    const RawToken &a = pieces_[at - 1], &b = pieces_[at];
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const bool in_word = vocabulary.spaces_letters() && a.is_letters() && b.is_letters();
    const bool in_number =
        vocabulary.spaces_digits() && a.is(Shape::kNumber) && b.is(Shape::kNumber);
    if ((!in_word && !in_number) || tokens_.back().length > kLongestSpacedWord) return false;
    size_t end = a.end;
    if (fold(next_character(paragraph_.text, end)) != ' ' || end != b.start) return false;

    const RawToken &far_left = pieces_[at - 2], &far_right = pieces_[at + 1];
    const auto is_word = [&](const RawToken& first, const RawToken& last) {
      if (!first.is_letters() || !last.is_letters()) return false;
      const std::string_view both = paragraph_.text.substr(first.start, last.end - first.start);
      return vocabulary.has(both);
    };
    const uint64_t setting = pack(3, in_word);
    Features features(Question::kJoin, kSeldom);
    features.add<0>(setting, is_extended_);
    features.add<1>(setting, a.key);
    features.add<2>(setting, b.key);
    features.add<3>(setting, a.key, b.key);
    features.add<4>(setting, a.key, is_extended_);
    features.add<5>(setting, b.key, far_right.key);
    features.add<6>(setting, far_left.key, a.key);
    features.add<7>(setting, pack(is_extended_, is_word(a, b), is_word(b, far_right),
                                  is_word(tokens_.back(), b)));
    features.add<8>(setting, pack(far_left.shape, a.shape, b.shape, is_extended_));
    features.add<9>(setting, pack(a.shape, b.shape, far_right.shape, a.word.casing()));
    features.add<10>(setting, pack(a.word.tag, b.word.tag));
    features.add<11>(setting, rough_shape(a), rough_shape(b));
    return paragraph_.ask(features, b.start);
  }

  std::vector<RawToken>& tokens_;
  bool is_extended_ = false;  // the last token has several pieces
  size_t quotation_end_ = 0;  // before this piece, an apostrophe may close a quotation
};

}  // namespace

void join_pieces(Paragraph& paragraph) { Joiner(paragraph).run(); }

}  // namespace hinshi
