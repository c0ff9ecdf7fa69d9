#include "segmenting/punctuation_priors.hpp"

#include <algorithm>

namespace hinshi {

bool PunctuationPriors::is_dotted(size_t index) const {
  const RawToken& left = before(index);
  const RawToken& right = after(index);
  if (!pieces_[index].is(Shape::kPeriod) || !left.is_letters() || !right.is_letters()) return false;
  if (left.length == 1 && right.length == 1) return true;
  if (left.length > 2 || right.length > 2) return false;
  return left.is_capitalized() && right.is_capitalized() && !right.word.is(WordInfo::kStarter);
}

bool PunctuationPriors::is_in_dotted_name(size_t index) const {
  const auto links = [&](size_t period) {
    return pieces_[period].is(Shape::kPeriod) && before(period).is(Shape::kLower) &&
           after(period).is(Shape::kLower);
  };
  return links(index) && ((pieces_[index - 1].is_glued() && links(index - 2)) || links(index + 2));
}

bool PunctuationPriors::is_ticker(size_t index) const {
  const RawToken& company = before(index);
  const RawToken& suffix = after(index);
  constexpr size_t kMaxCompanyLength = 5;
  constexpr size_t kMinCompanyDigits = 4;
  constexpr size_t kMaxSuffixLength = 2;
  if (!pieces_[index].is(Shape::kPeriod) || company.length > kMaxCompanyLength) return false;
  if (!suffix.is(Shape::kInitial, Shape::kUpper) || suffix.length > kMaxSuffixLength) return false;
  if (company.is(Shape::kNumber)) {
    return company.length >= kMinCompanyDigits && !suffix.word.is(WordInfo::kStarter);
  }
  if (!company.is(Shape::kUpper)) return false;
  // "I LEFT.IT RAINED" and "at IBM.I left" just lack a space.
  const bool is_common_word = is_common(company) && !company.word.is(WordInfo::kSeenCapital);
  const bool starts_sentence =
      suffix.word.is(WordInfo::kStarter) && pieces_[index + 2].is(Shape::kUpper);
  return !is_common_word && !starts_sentence && paragraph_.spelling(suffix) != "I";
}

bool PunctuationPriors::belongs_to_word(size_t index) const {
  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const RawToken& left = before(index);
  if (!vocabulary.has_version_2_rules() || !left.is_alphanumeric()) return false;
  const std::string_view mark = paragraph_.spelling(pieces_[index]);
  const std::string_view next = paragraph_.spelling(pieces_[index + 1]);
  if (mark == "!") {
    const std::string_view name = paragraph_.spelling(left);
    if (!left.is_capitalized() || after(index).is_alphanumeric()) return false;
    if (pieces_[index + 1].is(Shape::kLower) && vocabulary.has(name, "! word")) return true;
    return vocabulary.has(name, "!") || vocabulary.has(name, "! ", next);
  }
  if (is_one_of(character(pieces_[index]), U":*_/·")) {
    return left.is_letters() && pieces_[index].length == 1 && after(index).is_letters() &&
           vocabulary.has(":", next);
  }
  return is_ticker(index);
}

bool PunctuationPriors::is_answer(size_t index) const {
  // "No." is an abbreviation in "Which bus? No. 20." and "Who won? No. 7 did."
  const RawToken& after_number = pieces_[index + 2];
  if (!after_number.is(Shape::kLower) || after_number.word.is(WordInfo::kVerb)) return false;
  constexpr size_t kMaxDistance = 4;  // From the period back to the question mark, across quotes.
  size_t previous = index - 2;
  while (index - previous < kMaxDistance &&
         pieces_[previous].is(Shape::kQuote, Shape::kApostrophe)) {
    --previous;
  }
  return before(index).word.is(WordInfo::kStarter) && paragraph_.spelling(pieces_[previous]) == "?";
}

bool PunctuationPriors::is_initial(size_t index) const {
  if (before(index - 1).is(Shape::kNumber, Shape::kSymbol)) return false;  // "5V." or "°C."
  // The letter in "vitamin C." is a label, unless more initials follow or the sentence goes on.
  const RawToken& noun = pieces_[index - 2];
  const RawToken& next = pieces_[index + 1];
  const bool precedes_initial = next.is(Shape::kInitial) && after(index + 1).is(Shape::kPeriod);
  if (!noun.is_letters() || next.is(Shape::kLower) || precedes_initial) return true;
  return !paragraph_.vocabulary.takes_label(paragraph_.spelling(noun));
}

bool PunctuationPriors::abbreviates(size_t index) const {
  const RawToken& stem = before(index);
  const RawToken& next = pieces_[index + 1];
  if (!stem.is_letters()) return false;
  if (stem.is_glued() && is_dotted(index - 2)) return true;
  if (stem.is_glued() && belongs_to_word(index - 2)) return false;  // "BRK.B."
  const RawToken& prefix = before(index - 1);
  if (prefix.is(Shape::kApostrophe) && before(index - 2).is_alphanumeric()) return false;  // "I'd."
  if (stem.is(Shape::kInitial)) return is_initial(index);
  if (prefix.is(Shape::kNumber) && digits_prior(index - 1, prefix) != kSeldom) {
    return false;  // "3rd."
  }
  const size_t size = pieces_[index].end - stem.start;
  if (size > kMaxAbbreviationBytes) return false;

  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const WordInfo word = vocabulary.find(vocabulary.key(paragraph_.text.substr(stem.start, size)));
  const bool needs_number = word.is(WordInfo::kNeedsNumber);
  if (needs_number && vocabulary.has_version_2_rules() && is_answer(index)) return false;
  const bool lacks_capital = word.is(WordInfo::kNeedsCapital) && !stem.is_capitalized();
  const bool lacks_number = needs_number && !next.is(Shape::kNumber);
  if (word.is(WordInfo::kAbbreviation) && !lacks_capital && !lacks_number) return true;

  // The word is not a listed abbreviation, so it can only be one if the sentence goes on.
  if (next.is_glued()) {
    return next.is(Shape::kComma, Shape::kSemicolon) &&
           stem.length <= kMaxUnlistedAbbreviationLength;
  }
  if (!next.is(Shape::kLower, Shape::kNumber, Shape::kCurrency)) return false;
  if (abbreviates_here(index)) return true;
  const bool is_ascii = stem.end - stem.start == stem.length;
  if (!is_ascii || stem.is(Shape::kUpper)) return false;
  const bool has_vowel =
      paragraph_.spelling(stem).find_first_of("aeiouyAEIOUY") != std::string_view::npos;
  return !has_vowel && !is_common(stem) && next.is(Shape::kLower, Shape::kNumber);
}

bool PunctuationPriors::abbreviates_here(size_t index) const {
  const RawToken& stem = before(index);
  const RawToken& previous = pieces_[index - 2];
  const RawToken& next = pieces_[index + 1];
  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const std::string_view letters = paragraph_.spelling(stem);
  if (vocabulary.has(letters, ". ", paragraph_.spelling(next)) && next.is(Shape::kLower)) {
    return true;
  }
  // In text that has no capitals, a word in lower case may well start a sentence.
  if (next.word.is(WordInfo::kStarter) && !has_capitals_ && !previous.is(Shape::kNumber)) {
    return false;
  }
  if (vocabulary.has(letters, ". word")) return true;
  const bool is_measure = previous.is(Shape::kNumber) ||
                          (previous.is(Shape::kHyphen) && before(index - 2).is(Shape::kNumber));
  if (is_measure && vocabulary.has("1 ", letters, ".")) return true;
  // With a large vocabulary, a short unknown word is probably an abbreviation.
  const bool is_unknown = vocabulary.has_rare_words() && !stem.word.is_known();
  const bool is_short_word =
      stem.is(Shape::kLower) && !stem.is_glued() && stem.length <= kMaxUnlistedAbbreviationLength;
  const bool sentence_goes_on =
      has_capitals_ && next.is(Shape::kLower) && !next.word.is(WordInfo::kStarter);
  return is_unknown && is_short_word && sentence_goes_on;
}

bool PunctuationPriors::has_more_digits(size_t index, int step) const {
  const RawToken& mark = pieces_[index + step];
  const RawToken& digits = pieces_[index + 2 * step];
  const RawToken& after_mark = step > 0 ? digits : pieces_[index];
  return mark.is(Shape::kPeriod, Shape::kComma, Shape::kColon) && digits.is(Shape::kNumber) &&
         mark.is_glued() && after_mark.is_glued();
}

bool PunctuationPriors::is_decimal(size_t index) const {
  const RawToken& left = before(index);
  const RawToken& mark = pieces_[index];
  const RawToken& right = after(index);
  if (!left.is(Shape::kNumber) || !right.is(Shape::kNumber)) return false;
  const bool is_price =
      before(index - 1).is(Shape::kCurrency) || after(index + 1).is(Shape::kCurrency);
  return mark.is(Shape::kPeriod) || (mark.is(Shape::kComma) && (right.length == 3 || is_price));
}

Prior PunctuationPriors::hyphen_prior(size_t index) const {
  const RawToken& left = before(index);
  const RawToken& right = after(index);
  if (!left.is(Shape::kNumber) || !right.is(Shape::kNumber)) return kUsually;
  // Three numbers make a date or a telephone number. Two may make a range.
  const bool has_number_before =
      before(index - 1).is(Shape::kHyphen) && before(index - 2).is(Shape::kNumber);
  const bool has_number_after =
      after(index + 1).is(Shape::kHyphen) && after(index + 2).is(Shape::kNumber);
  if (has_number_before || has_number_after) return kNearlyAlways;
  const bool is_range =
      has_more_digits(index - 1, -1) || has_more_digits(index + 1, 1) ||
      paragraph_.vocabulary.has(paragraph_.spelling(left), " - ", paragraph_.spelling(right));
  return is_range ? kHardlyEver : kUsually;
}

Prior PunctuationPriors::inner_mark_prior(size_t index, bool is_left_side) const {
  const RawToken& left = before(index);
  const RawToken& mark = pieces_[index];
  const RawToken& right = after(index);
  const bool in_number = left.is(Shape::kNumber) && right.is(Shape::kNumber);
  switch (mark.shape) {
    case Shape::kPeriod:
      if (is_dotted(index) || is_in_dotted_name(index)) return kNearlyAlways;
      if (abbreviates(index)) return usually(is_left_side);
      if (left.is(Shape::kNumber) || right.is(Shape::kTitle, Shape::kInitial)) return kSeldom;
      // Two common words probably lack a space. Rarer ones probably make a name.
      return usually(!is_common(left) || !is_common(right));
    case Shape::kComma:
    case Shape::kColon:
    case Shape::kSlash:
      return in_number ? kNearlyAlways : kSeldom;
    case Shape::kHyphen:
      return hyphen_prior(index);
    case Shape::kApostrophe:
      return kUsually;
    default:
      if (character(mark) == '&') return usually(left.length <= 2 && right.length <= 2);
      return usually(is_one_of(character(mark), U"_*·"));
  }
}

bool PunctuationPriors::closes_later(size_t index) const {
  const size_t end = std::min(index + kMaxQuotationPieces, pieces_.size());
  for (++index; index < end; ++index) {
    if (!pieces_[index].is(Shape::kApostrophe)) continue;
    if (!after(index).is_alphanumeric()) return true;
    if (!before(index).is_alphanumeric()) return false;
  }
  return false;
}

Prior PunctuationPriors::last_mark_prior(size_t index, bool in_quotation) const {
  const RawToken& left = before(index);
  const RawToken& mark = pieces_[index];
  if (mark.is(Shape::kApostrophe) && left.is_letters()) {
    if (!in_quotation) return kUsually;
    return usually(left.is(Shape::kLower) && !left.word.is_known() && closes_later(index));
  }
  const std::string_view spelling = paragraph_.spelling(mark);
  return usually(left.is(Shape::kInitial) && (spelling == "++" || spelling == "#"));
}

Prior PunctuationPriors::first_mark_prior(size_t index) const {
  const RawToken& left = before(index);
  const RawToken& mark = pieces_[index];
  const RawToken& right = after(index);
  if (mark.is(Shape::kPeriod)) {
    return usually(left.is(Shape::kNone, Shape::kOpen, Shape::kCurrency) &&
                   !right.is(Shape::kTitle));
  }
  if (!mark.is(Shape::kApostrophe) || character(mark) == '`') return kSeldom;
  if (right.is(Shape::kNumber)) {
    return usually(right.length == 2 && !after(index + 1).is(Shape::kApostrophe));
  }
  if (left.is(Shape::kAddress, Shape::kHandle, Shape::kClose, Shape::kPeriod)) {
    return usually(right.length <= 2);
  }
  const std::string_view both = paragraph_.text.substr(mark.start, right.end - mark.start);
  if (paragraph_.vocabulary.has(both)) {
    return after(index + 1).is(Shape::kApostrophe) ? kSeldom : kNearlyAlways;
  }
  const bool may_elide =
      character(mark) == U'’' || (right.is(Shape::kLower) && character(mark) == '\'');
  return may_elide && !closes_later(index) ? kNearlyAlways : kSeldom;
}

Prior PunctuationPriors::digits_prior(size_t index, const RawToken& token_so_far) const {
  const RawToken& letters = pieces_[index];
  const bool is_name =
      !letters.is_letters() || token_so_far.is_letters() || after(index).is(Shape::kNumber);
  if (is_name) return kNearlyAlways;
  if (pieces_[index + 1].is_glued() && is_dotted(index + 1)) return kHardlyEver;  // "7a.m."
  if (letters.length == 1 || letters.length > kMaxAbbreviationBytes) return kUsually;
  const Vocabulary& vocabulary = paragraph_.vocabulary;
  const std::string_view ending = paragraph_.spelling(letters);
  return vocabulary.has("00", ending) || vocabulary.has("0", ending) ? kNearlyAlways : kSeldom;
}

}  // namespace hinshi
