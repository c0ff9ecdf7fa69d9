// The model's lemmatizer, which finds a lemma from a word's form and analysis. A guesser covers
// most words, and tables hold the words that it gets wrong. See docs/lemmas.md.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lemmas/guesser.hpp"
#include "lemmas/neighbours.hpp"

namespace hinshi {

class Lemmatizer {
 public:
  Lemmatizer(const Tensors& tensors, const TagSet& tags);
  Lemmatizer(const Lemmatizer&) = delete;

  static bool is_stored_in(const Tensors& tensors) { return tensors.has("lemmas.pairs"); }

  // Appends the lemma, which is empty only if the word is. Returns true if the lemma does not
  // depend on the word's neighbours. This is thread-safe.
  bool append_lemma(const Occurrence& occurrence, std::string& out) const;

  struct Guess {
    std::string lemma;  // In lower case.
    float log_probability;
    float bonus;
  };
  // Returns the guesser's candidates, for training.
  std::vector<Guess> guesses(std::string_view form, Analysis analysis) const;

 private:
  bool append_override(std::string_view form, const Spelling& word, Analysis analysis,
                       std::string& out) const;
  bool append_exception(std::string_view form, const Spelling& word, const Route& route,
                        std::string& out) const;
  LemmaRule stored_rule(uint32_t number, const Spelling& word) const;

  const Orthography orthography_;
  const Edits edits_;
  const Guesser guesser_;
  const std::vector<Route> routes_;  // One for each analysis.
  // A row has the numbers of two edits, and then a casing for each CaseShape, packed together.
  const Array<uint32_t> rules_;
  // Exceptions are keyed by a 32-bit hash of a word and a context.
  const FilteredIndex words_;
  const std::vector<uint32_t> word_rules_;
  // Overrides are keyed by a 64-bit hash of a word, its analysis and its shape, and take priority.
  // They hold a user's corrections, and the few words whose 32-bit hashes collide.
  std::vector<uint64_t> overrides_;
  std::vector<uint32_t> override_rules_;
  char thousands_separator_ = 0;  // Lemmas of numbers omit it. It is 0 if they omit nothing.
  std::optional<AmbiguousWords> ambiguous_;
};

}  // namespace hinshi
