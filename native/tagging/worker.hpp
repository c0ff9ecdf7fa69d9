// Runs the network on one thread. A worker owns all the mutable state: a cache of word records, and
// a block. It fills the block with sentences, finds their words' records, and runs the cascade.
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

  // Tags the sentences [begin, end). The vectors of `out` must already have their final sizes.
  void tag(const Sentences& sentences, size_t begin, size_t end, TaggingRequest request,
           TaggingResult& out);

 private:
  // A sentence, or a part of a very long one. The network reads the words [begin, end) of the
  // batch. Only the tags of [output_begin, output_end) are used; the other words are context.
  struct SentencePiece {
    size_t begin;
    size_t end;
    size_t output_begin;
    size_t output_end;
  };

  void add_piece(const Sentences& sentences, SentencePiece piece);
  void add_boundary();
  void run_block(const Sentences& sentences, TaggingRequest request, TaggingResult& out);
  void clear_block();
  void find_records(const Sentences& sentences);
  void build_records(const Sentences& sentences, const Slot* slots, size_t count);
  void write_records();
  // The index in the batch of the word in this slot.
  size_t word_at(Slot slot) const;
  void run_cascade(Detail detail);
  // Runs one stage on the undecided words, and removes those that it decides from the list.
  void run_stage(size_t step_index, SlotList& undecided);
  // Returns the word's pair. It searches for one if the best classes are not an allowed pair.
  Pair best_pair(Slot slot);
  void write_results(const Sentences& sentences, TaggingRequest request, TaggingResult& out);
  void write_distributions(Column finest, TaggingResult& out);
  // The slot of the word at the piece's `output_begin`.
  Slot first_slot(size_t piece) const;

  const Network& network_;
  const Cascade& cascade_;
  const Lexicon& lexicon_;
  WordCache cache_;
  PairSoftmax softmax_;
  Decoder decoder_;
  LemmaWriter lemma_writer_;
  WordBlock block_;
  NewWords new_words_;
  std::vector<uint8_t> boundary_record_;
  std::vector<SentencePiece> pieces_;
  std::array<WordId, kBlockSlots> ids_;
};

}  // namespace hinshi
