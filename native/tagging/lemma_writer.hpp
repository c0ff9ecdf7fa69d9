// Gives tagged words their lemmas: from their records if it can, and otherwise from a source.
#pragma once

#include "tagging/block.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

class LemmaWriter {
 public:
  // For words [first, end) of a sentence, which have their analyses and lie from `slot` on. Those
  // whose records lack the lemma wait, since the source is much faster on many words in a row.
  void write(const Sentences& words, size_t first, size_t end, const Block& block, Slot slot,
             Tagging& out);
  // Call it before any record is dropped.
  void look_up_missing(const LemmaSource& source, const Sentences& words, Tagging& out);
  // Call it once whole sentences have their analyses.
  void finish(const LemmaSource& source, const Sentences& words, Tagging& out);

 private:
  struct Missing {
    size_t word;
    KnownLemmas* known;
  };

  // False if the record lacks the lemma.
  bool recall(const Sentences& words, size_t word, const KnownLemmas& known, Tagging& out);

  std::vector<Missing> missing_;
  std::vector<size_t> by_context_;  // words whose lemmas depend on their neighbours
  std::string lemma_;
};

}  // namespace hinshi
