// What writers of most languages mean by marks between pieces. Training corrects the priors.
#pragma once

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {

class PunctuationPriors {
 protected:
  static constexpr size_t kLongestQuotation = 120;  // pieces

  explicit PunctuationPriors(const Paragraph& paragraph)
      : paragraph_(paragraph),
        pieces_(paragraph.pieces),
        has_capitals_(!pieces_[0].is(Shape::kLower)) {}

  // A piece's neighbours, unless a space parts them from it.
  const RawToken& before(size_t at) const {
    return pieces_[at].is_glued() ? pieces_[at - 1] : kNoToken;
  }
  const RawToken& after(size_t at) const {
    return pieces_[at + 1].is_glued() ? pieces_[at + 1] : kNoToken;
  }
  char32_t character(const RawToken& piece) const { return peek(paragraph_.text, piece.start); }

  // Whether the full stop at `at` follows an abbreviation.
  bool abbreviates(size_t at) const;

  // "3.14", "1,200" or "€3,50", as opposed to "pages 3,4".
  bool is_decimal(size_t at) const;

  // Whether the mark at `at` is part of a word, whatever the treebank does with others like it:
  // "BRK.B", "Yahoo!" or "Lehrer:innen".
  bool belongs_to_word(size_t at) const;

  // What most treebanks do on one side of a mark that stands between two words or numbers.
  Prior inner_mark_prior(size_t at, bool is_left_side) const;

  // For a mark that ends a word: "talkin'", "C++".
  Prior last_mark_prior(size_t at, bool in_quotation) const;

  // For a mark that starts one: ".5", "'90s", "'cause".
  Prior first_mark_prior(size_t at) const;

  // Between letters and digits. A unit parts from its number, but not a known ending ("20th").
  Prior digits_prior(size_t at, const RawToken& so_far) const;

  const Paragraph& paragraph_;
  const TokenRange pieces_;

 private:
  static constexpr size_t kLongestAbbreviation = 24;  // bytes

  const bool has_capitals_;  // at the start of the paragraph

  // The same as `abbreviates`, for a word that is an abbreviation only in some places.
  bool abbreviates_here(size_t at) const;

  // Whether the number at `at` is part of a longer one, on the side that `step` (1 or -1) gives.
  bool has_more_digits(size_t at, int step) const;

  // "U.S", "a.m" or "Ph.D", around the full stop at `at`.
  bool is_dotted(size_t at) const;

  // "BRK.B", "SAP.DE" or "7203.T", likewise.
  bool is_ticker(size_t at) const;

  // Whether the word before the full stop at `at` answers a question: "Is it far? No. 20 miles."
  bool is_answer(size_t at) const;

  bool is_common(const RawToken& piece) const { return paragraph_.vocabulary.find(piece.key).tag; }

  // "os.path.join", likewise.
  bool is_in_dotted_name(size_t at) const;

  // Whether the next apostrophe after `at` that is not inside a word could close a quotation.
  bool closes_later(size_t at) const;
};

}  // namespace hinshi
