// Fills in the lemmas of tagged words. Most are cached in the words' records. The others come from
// a LemmaSource, and are then cached too.
#pragma once

#include "tagging/block.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

class LemmaWriter {
 public:
  // Writes the cached lemmas of the words [first, end), which are in the block from `slot` on. The
  // other words are queued, because the source is much faster on many words in a row.
  void write(const Sentences& words, size_t first, size_t end, const WordBlock& block, Slot slot,
             TaggingResult& out);
  // Writes the lemmas of the queued words. Call it before the cache evicts any record.
  void look_up_missing(const LemmaSource& source, const Sentences& words, TaggingResult& out);
  // Writes all remaining lemmas. Call it when all words of the sentences have their analyses.
  void finish(const LemmaSource& source, const Sentences& words, TaggingResult& out);

 private:
  struct Missing {
    size_t word;
    LemmaCache* cache;
  };

  // Returns false if the cache lacks the lemma.
  bool write_cached(const Sentences& words, size_t word, const LemmaCache& cache,
                    TaggingResult& out);

  std::vector<Missing> missing_;
  std::vector<size_t> context_dependent_;  // The words whose lemmas depend on their neighbours.
  std::string lemma_;
};

}  // namespace hinshi
