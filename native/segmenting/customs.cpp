#include "segmenting/customs.hpp"

#include <algorithm>

namespace hinshi {

bool Customs::is_dotted(size_t at) const {
  const Token &left = before(at), &right = after(at);
  if (!pieces_[at].is(Shape::kStop) || !left.is_letters() || !right.is_letters()) return false;
  if (left.length == 1 && right.length == 1) return true;
  if (left.length > 2 || right.length > 2) return false;
  return left.is_capitalised() && right.is_capitalised() && !right.word.is(Word::kStarter);
}

bool Customs::abbreviates(size_t at) const {
  const Token &stem = before(at), &next = pieces_[at + 1];
  if (!stem.is_letters()) return false;
  if (stem.is_glued() && is_dotted(at - 2)) return true;
  const Token& prefix = before(at - 1);
  if (prefix.is(Shape::kApostrophe) && before(at - 2).is_alphanumeric()) return false;  // "I'd."
  if (stem.is(Shape::kInitial)) return !prefix.is(Shape::kNumber, Shape::kSymbol);
  if (prefix.is(Shape::kNumber) && digits_prior(at - 1, prefix) != kSeldom) return false;  // "3rd."
  const size_t size = pieces_[at].end - stem.start;
  if (size > kLongestAbbreviation) return false;
  const Word word = paragraph_.vocabulary.find(token_key(paragraph_.text.substr(stem.start, size)));
  if (word.is(Word::kAbbreviation) && (stem.is_capitalised() || !word.is(Word::kNeedsCapital)) &&
      (next.is(Shape::kNumber) || !word.is(Word::kNeedsNumber))) {
    return true;
  }
  if (next.is_glued()) return next.is(Shape::kComma, Shape::kSemicolon) && stem.length <= 6;
  const bool has_no_vowel =
      stem.end - stem.start == stem.length && !stem.is(Shape::kUpper) &&
      paragraph_.spelling(stem).find_first_of("aeiouyAEIOUY") == std::string_view::npos;
  return has_no_vowel && !stem.word.tag && next.is(Shape::kLower, Shape::kNumber);
}

bool Customs::is_decimal(size_t at) const {
  const Token &left = before(at), &mark = pieces_[at], &right = after(at);
  if (!left.is(Shape::kNumber) || !right.is(Shape::kNumber)) return false;
  const bool is_price = before(at - 1).is(Shape::kCurrency) || after(at + 1).is(Shape::kCurrency);
  return mark.is(Shape::kStop) || (mark.is(Shape::kComma) && (right.length == 3 || is_price));
}

Prior Customs::inner_mark_prior(size_t at, bool is_left_side) const {
  const Token &left = before(at), &mark = pieces_[at], &right = after(at);
  const bool in_number = left.is(Shape::kNumber) && right.is(Shape::kNumber);
  switch (mark.shape) {
    case Shape::kStop:
      if (is_dotted(at)) return kNearlyAlways;
      if (abbreviates(at)) return usually(is_left_side);
      if (left.is(Shape::kNumber) || right.is(Shape::kTitle, Shape::kInitial)) return kSeldom;
      return usually(!left.word.tag || !right.word.tag);
    case Shape::kComma:
    case Shape::kColon:
    case Shape::kSlash:
      return in_number ? kNearlyAlways : kSeldom;
    case Shape::kHyphen: {
      // Three numbers make a date or a telephone number, and two a range.
      const bool has_third =
          (before(at - 1).is(Shape::kHyphen) && before(at - 2).is(Shape::kNumber)) ||
          (after(at + 1).is(Shape::kHyphen) && after(at + 2).is(Shape::kNumber));
      return in_number && has_third ? kNearlyAlways : kUsually;
    }
    case Shape::kApostrophe:
      return kUsually;
    default:
      if (character(mark) == '&') return usually(left.length <= 2 && right.length <= 2);
      return usually(is_one_of(character(mark), U"_*·"));
  }
}

bool Customs::closes_later(size_t at) const {
  for (const size_t end = std::min(at + kLongestQuotation, pieces_.size()); ++at < end;) {
    if (!pieces_[at].is(Shape::kApostrophe)) continue;
    if (!after(at).is_alphanumeric()) return true;
    if (!before(at).is_alphanumeric()) return false;
  }
  return false;
}

Prior Customs::last_mark_prior(size_t at, bool in_quotation) const {
  const Token &left = before(at), &mark = pieces_[at];
  if (mark.is(Shape::kApostrophe) && left.is_letters()) {
    if (!in_quotation) return kUsually;
    return usually(left.is(Shape::kLower) && !left.word.tag && closes_later(at));
  }
  const std::string_view spelling = paragraph_.spelling(mark);
  return usually(left.is(Shape::kInitial) && (spelling == "++" || spelling == "#"));
}

Prior Customs::first_mark_prior(size_t at) const {
  const Token &left = before(at), &mark = pieces_[at], &right = after(at);
  if (mark.is(Shape::kStop)) {
    return usually(left.is(Shape::kNone, Shape::kOpen, Shape::kCurrency) &&
                   !right.is(Shape::kTitle));
  }
  if (!mark.is(Shape::kApostrophe) || character(mark) == '`') return kSeldom;
  if (right.is(Shape::kNumber))
    return usually(right.length == 2 && !after(at + 1).is(Shape::kApostrophe));
  if (left.is(Shape::kAddress, Shape::kHandle, Shape::kClose, Shape::kStop))
    return usually(right.length <= 2);
  const std::string_view both = paragraph_.text.substr(mark.start, right.end - mark.start);
  if (paragraph_.vocabulary.find(token_key(both)).tag) {
    return after(at + 1).is(Shape::kApostrophe) ? kSeldom : kNearlyAlways;
  }
  const bool may_elide =
      character(mark) == U'’' || (right.is(Shape::kLower) && character(mark) == '\'');
  return may_elide && !closes_later(at) ? kNearlyAlways : kSeldom;
}

Prior Customs::digits_prior(size_t at, const Token& so_far) const {
  const Token& letters = pieces_[at];
  const bool is_name = !letters.is_letters() || so_far.is_letters() || after(at).is(Shape::kNumber);
  if (is_name) return kNearlyAlways;
  if (letters.length == 1 || letters.length > kLongestAbbreviation) return kUsually;
  const std::string with_digits = "00" + std::string(paragraph_.spelling(letters));
  const auto is_known = [&](std::string_view token) {
    return paragraph_.vocabulary.find(token_key(token)).tag != 0;
  };
  return is_known(with_digits) || is_known(with_digits.substr(1)) ? kNearlyAlways : kSeldom;
}

}  // namespace hinshi
