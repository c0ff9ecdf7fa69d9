// Rules about punctuation inside and around words that hold in most languages. The Joiner uses
// them, mostly as priors that training can correct. An `index` refers to the paragraph's pieces.
#pragma once

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {

class PunctuationPriors {
 protected:
  static constexpr size_t kMaxQuotationPieces = 120;

  explicit PunctuationPriors(const Paragraph& paragraph)
      : paragraph_(paragraph),
        pieces_(paragraph.pieces),
        has_capitals_(!pieces_[0].is(Shape::kLower)) {}

  const RawToken& before(size_t index) const { return pieces_.glued_before(index); }
  const RawToken& after(size_t index) const { return pieces_.glued_after(index); }
  char32_t character(const RawToken& piece) const { return peek(paragraph_.text, piece.start); }

  // Whether the period at `index` follows an abbreviation.
  bool abbreviates(size_t index) const;

  // Whether the mark is inside a number: "3.14", "1,200" or "€3,50", but not "pages 3,4".
  bool is_decimal(size_t index) const;

  // Whether the mark is part of a word, however the treebank treats similar ones: "BRK.B", "Yahoo!"
  // or "Lehrer:innen".
  bool belongs_to_word(size_t index) const;

  // The next four return the prior that a gap is inside a token.

  // For one side of a mark that is between two words or numbers.
  Prior inner_mark_prior(size_t index, bool is_left_side) const;

  // For a mark at the end of a word: "talkin'", "C++".
  Prior last_mark_prior(size_t index, bool in_quotation) const;

  // For a mark at the start of a word: ".5", "'90s", "'cause".
  Prior first_mark_prior(size_t index) const;

  // For the gap between letters and digits. A unit is split from its number ("12km"), but a known
  // ending is not ("20th").
  Prior digits_prior(size_t index, const RawToken& token_so_far) const;

  const Paragraph& paragraph_;
  const TokenRange pieces_;

 private:
  static constexpr size_t kMaxAbbreviationBytes = 24;
  static constexpr size_t kMaxUnlistedAbbreviationLength = 6;  // In characters.

  const bool has_capitals_;  // False if the paragraph starts in lower case.

  // Whether the single capital before the period is an initial.
  bool is_initial(size_t index) const;

  // Whether the word before the period is an abbreviation only because of its context.
  bool abbreviates_here(size_t index) const;

  // Whether the number is part of a longer one, on the side that `step` (1 or -1) points to.
  bool has_more_digits(size_t index, int step) const;

  // The prior that a hyphen between two words or numbers is inside a token.
  Prior hyphen_prior(size_t index) const;

  // Whether the period is inside "U.S", "a.m" or "Ph.D".
  bool is_dotted(size_t index) const;

  // Whether the period is inside a stock symbol: "BRK.B", "SAP.DE" or "7203.T".
  bool is_ticker(size_t index) const;

  // Whether the word before the period answers a question: "Is it far? No. 20 miles."
  bool is_answer(size_t index) const;

  // Whether the piece is in the main vocabulary, as opposed to the rare words.
  bool is_common(const RawToken& piece) const {
    return paragraph_.vocabulary.find(piece.key).is_known();
  }

  // Whether the period is inside a name such as "os.path.join".
  bool is_in_dotted_name(size_t index) const;

  // Whether the next apostrophe after `index` that is not inside a word could close a quotation.
  bool closes_later(size_t index) const;
};

}  // namespace hinshi
