// Gives tagged words their lemmas: from their records if it can, and otherwise from a source.
#pragma once

#include "tagging/block.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

class LemmaWriter {
 public:
  // For words [first, end) of a sentence, which have their analyses and lie from `slot` on.
  void write(const LemmaSource& source, const Sentences& words, size_t first, size_t end,
             const Block& block, Slot slot, Tagging& out);
  // Call it once whole sentences have their analyses, for the lemmas that depend on neighbours.
  void finish(const LemmaSource& source, const Sentences& words, size_t first_sentence,
              Tagging& out);

 private:
  void look_up(const LemmaSource& source, const Sentences& words, size_t word, KnownLemmas& known,
               Tagging& out);

  std::vector<size_t> waiting_;  // words, in rising order
  std::string lemma_;
};

}  // namespace hinshi
