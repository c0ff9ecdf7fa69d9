// One thread's share of the engine: its cache of words and its block.
#pragma once

#include "core/sentences.hpp"
#include "tagging/decoder.hpp"
#include "tagging/lemma_writer.hpp"
#include "tagging/pair_softmax.hpp"
#include "tagging/words/word_cache.hpp"

namespace hinshi {

class Worker {
 public:
  Worker(const Network& network, Effort effort, const Lexicon& lexicon, const Kernels& kernels);

  // Tags the sentences in [begin, end) into `out`, whose vectors have their full sizes or none.
  void tag(const Sentences& sentences, size_t begin, size_t end, Request request, Tagging& out);

 private:
  // Words [begin, end) of the batch are read as a sentence; those in [from, to) get tags from it.
  struct Piece {
    size_t begin, end, from, to;
  };

  void add_piece(const Sentences& sentences, Piece piece);
  void add_boundary();
  void run_block(const Sentences& sentences, Request request, Tagging& out);
  void find_records(const Sentences& sentences);
  void write_records();
  size_t word_at(Slot slot) const;
  void run_cascade(Detail detail);
  // Fills in the pair of a word whose best classes are no pair, or are not allowed.
  Pair best_pair(Slot slot);
  void hand_over(const Sentences& sentences, Request request, Tagging& out);
  void write_distributions(Column finest, Tagging& out);
  // The slot of the first word that gets its tags from a piece.
  Slot first_slot(size_t piece) const;

  const Network& network_;
  const Cascade& cascade_;
  const Lexicon& lexicon_;
  WordCache cache_;
  PairSoftmax softmax_;
  Decoder decoder_;
  LemmaWriter lemma_writer_;
  Block block_;
  NewWords new_words_;
  std::vector<uint8_t> boundary_record_;
  std::vector<Piece> pieces_;
  std::array<WordId, kBlockSlots> ids_;
};

}  // namespace hinshi
