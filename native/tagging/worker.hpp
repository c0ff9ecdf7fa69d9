// One thread's share of the engine: its cache of words and its block.
#pragma once

#include "core/sentences.hpp"
#include "tagging/decoder.hpp"
#include "tagging/looks.hpp"
#include "tagging/record_writer.hpp"
#include "tagging/sparse_scorer.hpp"
#include "tagging/tagging.hpp"
#include "tagging/word_cache.hpp"

namespace hinshi {

class Worker {
 public:
  Worker(const Network& network, const Lexicon& lexicon, const Kernels& kernels);

  // Tags the sentences in [begin, end) into `out`, whose vectors have their full sizes or none.
  void tag(const Sentences& sentences, size_t begin, size_t end, Tagging& out);

 private:
  // Words [begin, end) of the batch are read as a sentence; those in [from, to) get tags from it.
  struct Piece {
    size_t begin, end, from, to;
  };

  void add_piece(const Sentences& sentences, Piece piece);
  void add_boundary();
  void run_block(const Sentences& sentences, Tagging& out);
  void find_records(const Sentences& sentences);
  size_t word_at(Slot slot) const;
  void decode_from_the_left();
  void hand_over(size_t piece, Tagging& out);

  const Network& network_;
  const Kernels& kernels_;
  WordCache cache_;
  RecordWriter writer_;
  SparseScorer sparse_;
  Looks looks_;
  Decoder decoder_;
  Block block_;
  std::vector<uint8_t> boundary_record_;
  std::vector<Piece> pieces_;
  std::array<WordId, Block::kSlots> ids_;
  std::vector<NewWord> new_words_;
};

}  // namespace hinshi
