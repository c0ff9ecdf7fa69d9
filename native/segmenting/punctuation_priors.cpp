#include "segmenting/punctuation_priors.hpp"

#include <algorithm>

namespace hinshi {

bool PunctuationPriors::is_dotted(size_t at) const {
  const RawToken &left = before(at), &right = after(at);
  if (!pieces_[at].is(Shape::kStop) || !left.is_letters() || !right.is_letters()) return false;
  if (left.length == 1 && right.length == 1) return true;
  if (left.length > 2 || right.length > 2) return false;
  return left.is_capitalised() && right.is_capitalised() && !right.word.is(WordInfo::kStarter);
}

bool PunctuationPriors::is_in_dotted_name(size_t at) const {
  const auto links = [&](size_t stop) {
    return pieces_[stop].is(Shape::kStop) && before(stop).is(Shape::kLower) &&
           after(stop).is(Shape::kLower);
  };
  return links(at) && ((pieces_[at - 1].is_glued() && links(at - 2)) || links(at + 2));
}

bool PunctuationPriors::is_ticker(size_t at) const {
  const RawToken& company = before(at);
  const RawToken& suffix = after(at);
  if (!pieces_[at].is(Shape::kStop) || company.length > 5) return false;
  if (!suffix.is(Shape::kInitial, Shape::kUpper) || suffix.length > 2) return false;
  if (company.is(Shape::kNumber)) return company.length >= 4 && !suffix.word.is(WordInfo::kStarter);
  if (!company.is(Shape::kUpper)) return false;
  // "I LEFT.IT RAINED" and "at IBM.I left" have only lost a space.
  const bool is_common_word = is_common(company) && !company.word.is(WordInfo::kSeenCapital);
  const bool starts_sentence =
      suffix.word.is(WordInfo::kStarter) && pieces_[at + 2].is(Shape::kUpper);
  return !is_common_word && !starts_sentence && paragraph_.spelling(suffix) != "I";
}

bool PunctuationPriors::belongs_to_word(size_t at) const {
  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const RawToken& left = before(at);
  if (vocabulary.rules_version() < 2 || !left.is_alphanumeric()) return false;
  const std::string_view mark = paragraph_.spelling(pieces_[at]);
  const std::string_view next = paragraph_.spelling(pieces_[at + 1]);
  if (mark == "!") {
    const std::string_view name = paragraph_.spelling(left);
    if (!left.is_capitalised() || after(at).is_alphanumeric()) return false;
    if (pieces_[at + 1].is(Shape::kLower) && vocabulary.has(name, "! word")) return true;
    return vocabulary.has(name, "!") || vocabulary.has(name, "! ", next);
  }
  if (is_one_of(character(pieces_[at]), U":*_/·")) {
    return left.is_letters() && pieces_[at].length == 1 && after(at).is_letters() &&
           vocabulary.has(":", next);
  }
  return is_ticker(at);
}

bool PunctuationPriors::is_answer(size_t at) const {
  // Not in "Which bus? No. 20." or "Who won? No. 7 did."
  const RawToken& counted = pieces_[at + 2];
  if (!counted.is(Shape::kLower) || counted.word.is(WordInfo::kVerb)) return false;
  size_t previous = at - 2;
  while (at - previous < 4 && pieces_[previous].is(Shape::kQuote, Shape::kApostrophe)) --previous;
  return before(at).word.is(WordInfo::kStarter) && paragraph_.spelling(pieces_[previous]) == "?";
}

bool PunctuationPriors::abbreviates(size_t at) const {
  const RawToken &stem = before(at), &next = pieces_[at + 1];
  if (!stem.is_letters()) return false;
  if (stem.is_glued() && is_dotted(at - 2)) return true;
  if (stem.is_glued() && belongs_to_word(at - 2)) return false;  // "BRK.B."
  const RawToken& prefix = before(at - 1);
  if (prefix.is(Shape::kApostrophe) && before(at - 2).is_alphanumeric()) return false;  // "I'd."
  if (stem.is(Shape::kInitial)) {
    // "Vitamin C." has no initial, unless more follow or the sentence plainly goes on.
    const bool is_label = pieces_[at - 2].is_letters() && !next.is(Shape::kLower) &&
                          !(next.is(Shape::kInitial) && after(at + 1).is(Shape::kStop)) &&
                          paragraph_.vocabulary.has(paragraph_.spelling(pieces_[at - 2]), " A");
    return !is_label && !prefix.is(Shape::kNumber, Shape::kSymbol);
  }
  if (prefix.is(Shape::kNumber) && digits_prior(at - 1, prefix) != kSeldom) return false;  // "3rd."
  const size_t size = pieces_[at].end - stem.start;
  if (size > kLongestAbbreviation) return false;
  const WordInfo word = paragraph_.vocabulary.find(
      paragraph_.vocabulary.key(paragraph_.text.substr(stem.start, size)));
  if (word.is(WordInfo::kNeedsNumber) && paragraph_.vocabulary.rules_version() >= 2 &&
      is_answer(at)) {
    return false;
  }
  if (word.is(WordInfo::kAbbreviation) &&
      (stem.is_capitalised() || !word.is(WordInfo::kNeedsCapital)) &&
      (next.is(Shape::kNumber) || !word.is(WordInfo::kNeedsNumber))) {
    return true;
  }
  if (next.is_glued()) return next.is(Shape::kComma, Shape::kSemicolon) && stem.length <= 6;
  if (!next.is(Shape::kLower, Shape::kNumber, Shape::kCurrency)) return false;
  if (abbreviates_here(at)) return true;
  const bool has_no_vowel =
      stem.end - stem.start == stem.length && !stem.is(Shape::kUpper) &&
      paragraph_.spelling(stem).find_first_of("aeiouyAEIOUY") == std::string_view::npos;
  return has_no_vowel && !is_common(stem) && next.is(Shape::kLower, Shape::kNumber);
}

bool PunctuationPriors::abbreviates_here(size_t at) const {
  const RawToken &stem = before(at), &previous = pieces_[at - 2], &next = pieces_[at + 1];
  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const std::string_view letters = paragraph_.spelling(stem);
  if (vocabulary.has(letters, ". ", paragraph_.spelling(next)) && next.is(Shape::kLower))
    return true;
  // Where no sentence starts with a capital, one that starts in lower case tells nothing.
  if (next.word.is(WordInfo::kStarter) && !has_capitals_ && !previous.is(Shape::kNumber))
    return false;
  if (vocabulary.has(letters, ". word")) return true;
  const bool is_measure = previous.is(Shape::kNumber) ||
                          (previous.is(Shape::kHyphen) && before(at - 2).is(Shape::kNumber));
  if (is_measure && vocabulary.has("1 ", letters, ".")) return true;
  return vocabulary.has_rare_words() && !stem.word.tag && stem.length <= 6 && has_capitals_ &&
         stem.is(Shape::kLower) && !stem.is_glued() && next.is(Shape::kLower) &&
         !next.word.is(WordInfo::kStarter);
}

bool PunctuationPriors::has_more_digits(size_t at, int step) const {
  const RawToken &mark = pieces_[at + step], &digits = pieces_[at + 2 * step];
  return mark.is(Shape::kStop, Shape::kComma, Shape::kColon) && digits.is(Shape::kNumber) &&
         mark.is_glued() && (step > 0 ? digits : pieces_[at]).is_glued();
}

bool PunctuationPriors::is_decimal(size_t at) const {
  const RawToken &left = before(at), &mark = pieces_[at], &right = after(at);
  if (!left.is(Shape::kNumber) || !right.is(Shape::kNumber)) return false;
  const bool is_price = before(at - 1).is(Shape::kCurrency) || after(at + 1).is(Shape::kCurrency);
  return mark.is(Shape::kStop) || (mark.is(Shape::kComma) && (right.length == 3 || is_price));
}

Prior PunctuationPriors::inner_mark_prior(size_t at, bool is_left_side) const {
  const RawToken &left = before(at), &mark = pieces_[at], &right = after(at);
  const bool in_number = left.is(Shape::kNumber) && right.is(Shape::kNumber);
  switch (mark.shape) {
    case Shape::kStop:
      if (is_dotted(at) || is_in_dotted_name(at)) return kNearlyAlways;
      if (abbreviates(at)) return usually(is_left_side);
      if (left.is(Shape::kNumber) || right.is(Shape::kTitle, Shape::kInitial)) return kSeldom;
      // Two common words have lost the space between them; rarer ones make a name.
      return usually(!is_common(left) || !is_common(right));
    case Shape::kComma:
    case Shape::kColon:
    case Shape::kSlash:
      return in_number ? kNearlyAlways : kSeldom;
    case Shape::kHyphen: {
      // Three numbers make a date or a telephone number, and two a range.
      const bool has_third =
          (before(at - 1).is(Shape::kHyphen) && before(at - 2).is(Shape::kNumber)) ||
          (after(at + 1).is(Shape::kHyphen) && after(at + 2).is(Shape::kNumber));
      if (in_number && has_third) return kNearlyAlways;
      const bool is_range =
          in_number &&
          (has_more_digits(at - 1, -1) || has_more_digits(at + 1, 1) ||
           paragraph_.vocabulary.has(paragraph_.spelling(left), " - ", paragraph_.spelling(right)));
      return is_range ? kHardlyEver : kUsually;
    }
    case Shape::kApostrophe:
      return kUsually;
    default:
      if (character(mark) == '&') return usually(left.length <= 2 && right.length <= 2);
      return usually(is_one_of(character(mark), U"_*·"));
  }
}

bool PunctuationPriors::closes_later(size_t at) const {
  for (const size_t end = std::min(at + kLongestQuotation, pieces_.size()); ++at < end;) {
    if (!pieces_[at].is(Shape::kApostrophe)) continue;
    if (!after(at).is_alphanumeric()) return true;
    if (!before(at).is_alphanumeric()) return false;
  }
  return false;
}

Prior PunctuationPriors::last_mark_prior(size_t at, bool in_quotation) const {
  const RawToken &left = before(at), &mark = pieces_[at];
  if (mark.is(Shape::kApostrophe) && left.is_letters()) {
    if (!in_quotation) return kUsually;
    return usually(left.is(Shape::kLower) && !left.word.tag && closes_later(at));
  }
  const std::string_view spelling = paragraph_.spelling(mark);
  return usually(left.is(Shape::kInitial) && (spelling == "++" || spelling == "#"));
}

Prior PunctuationPriors::first_mark_prior(size_t at) const {
  const RawToken &left = before(at), &mark = pieces_[at], &right = after(at);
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
  if (paragraph_.vocabulary.has(both)) {
    return after(at + 1).is(Shape::kApostrophe) ? kSeldom : kNearlyAlways;
  }
  const bool may_elide =
      character(mark) == U'’' || (right.is(Shape::kLower) && character(mark) == '\'');
  return may_elide && !closes_later(at) ? kNearlyAlways : kSeldom;
}

Prior PunctuationPriors::digits_prior(size_t at, const RawToken& so_far) const {
  const RawToken& letters = pieces_[at];
  const bool is_name = !letters.is_letters() || so_far.is_letters() || after(at).is(Shape::kNumber);
  if (is_name) return kNearlyAlways;
  if (pieces_[at + 1].is_glued() && is_dotted(at + 1)) return kHardlyEver;  // "7a.m."
  if (letters.length == 1 || letters.length > kLongestAbbreviation) return kUsually;
  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const std::string_view ending = paragraph_.spelling(letters);
  return vocabulary.has("00", ending) || vocabulary.has("0", ending) ? kNearlyAlways : kSeldom;
}

}  // namespace hinshi
