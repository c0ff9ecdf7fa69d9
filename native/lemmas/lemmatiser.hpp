// Lemmas from form and analysis. A guesser covers most words, and tables hold those that it gets
// wrong. docs/lemmas.md describes the whole.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lemmas/guesser.hpp"
#include "lemmas/neighbours.hpp"

namespace hinshi {

class Lemmatiser {
 public:
  Lemmatiser(const Tensors& tensors, const TagSet& tags);
  Lemmatiser(const Lemmatiser&) = delete;

  static bool stored_in(const Tensors& tensors) { return tensors.has("lemmas.pairs"); }

  // Appends at least one character unless the word is empty, and says whether the lemma is the same
  // among any neighbours. Safe to call from many threads.
  bool append_lemma(const Occurrence& at, std::string& out) const;

  struct Guess {
    std::string lemma;  // in lower case
    float log_probability, bonus;
  };
  // For training: the guesser's candidates.
  std::vector<Guess> guesses(std::string_view form, Analysis analysis) const;

 private:
  bool append_override(std::string_view form, const Spelling& word, Analysis analysis,
                       std::string& out) const;
  bool append_exception(std::string_view form, const Spelling& word, const Route& route,
                        std::string& out) const;
  Rule stored_rule(uint32_t number, const Spelling& word) const;

  const Orthography orthography_;
  const Edits edits_;
  const Guesser guesser_;
  const std::vector<Route> routes_;  // for each analysis
  // Two edits, and then two bits of casing for each shape.
  const Array<uint32_t> rules_;
  // Exceptions: 32-bit hashes of a word and a context.
  const FilteredIndex words_;
  const std::vector<uint32_t> word_rules_;
  // Overrides: 64-bit hashes of a word, its analysis and its shape. They come first, and hold a
  // user's corrections and the few words whose shorter hashes clash.
  std::vector<uint64_t> overrides_;
  std::vector<uint32_t> override_rules_;
  char thousands_separator_ = 0;  // if lemmas leave it out
  std::optional<AmbiguousWords> ambiguous_;
};

}  // namespace hinshi
