// One thread's share of the engine: its cache of words and its block.
#pragma once

#include "core/sentences.hpp"
#include "tagging/decoder.hpp"
#include "tagging/words/word_cache.hpp"

namespace hinshi {

class Worker {
 public:
  Worker(const Network& network, const Lexicon& lexicon, const Kernels& kernels);

  // Tags the sentences in [begin, end) into `out`, whose vectors have their full sizes or none.
  void tag(const Sentences& sentences, size_t begin, size_t end, Column finest, Tagging& out);

 private:
  // Words [begin, end) of the batch are read as a sentence; those in [from, to) get tags from it.
  struct Piece {
    size_t begin, end, from, to;
  };

  void add_piece(const Sentences& sentences, Piece piece);
  void add_boundary();
  void run_block(const Sentences& sentences, Column finest, Tagging& out);
  void find_records(const Sentences& sentences);
  void write_records();
  size_t word_at(Slot slot) const;
  void run_cascade(bool needs_all_scores);
  void hand_over(Column finest, Tagging& out);

  const Network& network_;
  const Lexicon& lexicon_;
  WordCache cache_;
  Decoder decoder_;
  Block block_;
  NewWords new_words_;
  std::vector<uint8_t> boundary_record_;
  std::vector<Piece> pieces_;
  std::array<WordId, kBlockSlots> ids_;
};

}  // namespace hinshi
