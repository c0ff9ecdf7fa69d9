#include "tagging/worker.hpp"

#include <algorithm>
#include <utility>

#include "tagging/stages/ranking.hpp"

namespace hinshi {

Worker::Worker(const Network& network, Effort effort, const Lexicon& lexicon,
               const Kernels& kernels)
    : network_(network),
      cascade_(network.cascade(effort)),
      lexicon_(lexicon),
      cache_(cascade_.layout.record_size(), kBlockSlots),
      softmax_(network, cascade_, lexicon),
      decoder_(network, cascade_, lexicon),
      block_(kernels, cascade_.layout, network.pairs.score_count()),
      new_words_(network.embedding.units()),
      boundary_record_(cascade_.layout.record_size() + kLanes) {
  // Build the record of the boundary word, which fills the slots between sentences.
  new_words_.count = 1;
  new_words_.attributes[0].fill(kBoundaryKey);
  new_words_.records[0] = boundary_record_.data();
  network.embedding.embed_boundary(new_words_, block_);
  write_records();
  add_boundary();
}

void Worker::tag(const Sentences& sentences, size_t begin, size_t end, TaggingRequest request,
                 TaggingResult& out) {
  for (size_t sentence = begin; sentence < end; ++sentence) {
    const size_t sentence_begin = sentences.begin(sentence);
    const size_t sentence_end = sentences.end(sentence);
    for (size_t first = sentence_begin; first < sentence_end; first += kMaxPieceWords) {
      SentencePiece piece;
      piece.output_begin = first;
      piece.output_end = std::min(first + kMaxPieceWords, sentence_end);
      piece.begin = first == sentence_begin ? first : first - kPieceOverlap;
      piece.end = std::min(piece.output_end + kPieceOverlap, sentence_end);
      if (block_.size + (piece.end - piece.begin) + cascade_.layout.reach > kBlockSlots) {
        run_block(sentences, request, out);
      }
      add_piece(sentences, piece);
    }
  }
  if (!pieces_.empty()) run_block(sentences, request, out);
  if (request.lemmas) lemma_writer_.finish(*request.lemmas, sentences, out);
}

void Worker::add_piece(const Sentences& sentences, SentencePiece piece) {
  const auto begin = static_cast<Slot>(block_.size);
  Slot slot = begin;
  for (size_t word = piece.begin; word < piece.end; ++word, ++slot) {
    block_.words.add(slot);
    block_.sentence_of[slot] = static_cast<uint16_t>(pieces_.size());
    ids_[slot] = WordId::of(sentences.word(word));
    cache_.prefetch_bucket(ids_[slot]);
  }
  block_.size = slot;
  block_.sentences.push_back({begin, slot});
  pieces_.push_back(piece);
  add_boundary();
}

void Worker::add_boundary() {
  std::fill_n(block_.records.begin() + block_.size, cascade_.layout.reach, boundary_record_.data());
  block_.size += cascade_.layout.reach;
}

void Worker::run_block(const Sentences& sentences, TaggingRequest request, TaggingResult& out) {
  if (!cache_.has_room()) {
    if (request.lemmas) lemma_writer_.look_up_missing(*request.lemmas, sentences, out);
    cache_.make_room();
  }
  find_records(sentences);
  run_cascade(request.detail);
  write_results(sentences, request, out);
  clear_block();
}

void Worker::clear_block() {
  std::fill_n(block_.has_window_units.begin(), block_.size, false);
  pieces_.clear();
  block_.sentences.clear();
  block_.words.size = 0;
  block_.sentence_row_count = 0;
  block_.size = cascade_.layout.reach;  // Keep the boundary before the first sentence.
}

size_t Worker::word_at(Slot slot) const {
  const size_t piece = block_.sentence_of[slot];
  return pieces_[piece].begin + (slot - block_.sentences[piece].begin);
}

void Worker::find_records(const Sentences& sentences) {
  SlotList uncached;
  for (const Slot slot : block_.words) {
    const auto [record, is_new] = cache_.find(ids_[slot]);
    block_.records[slot] = record;
    if (is_new) {
      uncached.add(slot);
    } else {
      prefetch(record);
      prefetch(record + kCacheLine);
    }
  }
  for_each_batch(uncached,
                 [&](const Slot* slots, size_t count) { build_records(sentences, slots, count); });
}

void Worker::build_records(const Sentences& sentences, const Slot* slots, size_t count) {
  new_words_.count = count;
  for (size_t i = 0; i < count; ++i) {
    const std::string_view form = sentences.word(word_at(slots[i]));
    uint8_t* record = const_cast<uint8_t*>(block_.records[slots[i]]);
    new_words_.records[i] = record;
    new_words_.attributes[i] = attributes_of(form, network_.normal_form);
    network_.embedding.prefetch_indexes(new_words_.attributes[i]);
    // Write before prefetching, because prefetching from a page that was never touched is slow.
    const RecordHeader header{lexicon_.constraint_of(form), kNoPair, 0, 0, 0};
    std::memcpy(record, &header, sizeof header);
    new (record + kLookupsOffset)
        CachedLookups(SettledAnalyses::word_key(new_words_.attributes[i]));
    prefetch(record, cascade_.layout.record_size());
  }
  network_.embedding.embed(new_words_, block_);
  write_records();
}

void Worker::write_records() {
  for (const Cascade::Step& step : cascade_.steps) step.stage->write_records(new_words_, block_);
}

void Worker::run_cascade(Detail detail) {
  const WordStage& word_stage = network_.word_stage;
  const bool is_word_stage_cached = word_stage.sees_one_word();
  SlotList undecided;
  if (is_word_stage_cached) {
    word_stage.use_cached_results(block_, cascade_.steps[0].margin, undecided);
  } else {
    undecided = block_.words;
    run_stage(0, undecided);
  }
  for (size_t step = 1; step < cascade_.steps.size() && undecided.size > 0; ++step) {
    run_stage(step, undecided);
  }
  if (is_word_stage_cached && detail > Detail::kTags) {
    const int32_t max_margin =
        detail == Detail::kConfidence ? softmax_.certain_margin(0) : INT32_MAX;
    word_stage.score_decided_words(block_, max_margin);
  }
  if (const SparseFeatures* history = word_stage.history()) {
    // Features of earlier tags need those tags, so decode greedily from left to right.
    for (const Slot slot : block_.words) {
      history->add_history_scores(block_, slot);
      try_decide(block_, network_.pairs, slot, /*margin=*/0);
      block_.pairs[slot] = best_pair(slot);
      history->set_tag(block_, slot, block_.pairs[slot]);
    }
  } else {
    for (const Slot slot : undecided) block_.pairs[slot] = best_pair(slot);
  }
}

void Worker::run_stage(size_t step_index, SlotList& undecided) {
  const Cascade::Step& step = cascade_.steps[step_index];
  step.stage->add_scores(block_, undecided);
  // Filter the list in place.
  const size_t count = std::exchange(undecided.size, 0);
  for (size_t i = 0; i < count; ++i) {
    const Slot slot = undecided.items[i];
    block_.last_stages[slot] = static_cast<uint8_t>(step_index);
    const bool is_decided = try_decide(block_, network_.pairs, slot, step.margin);
    undecided.add_if(!is_decided, slot);
  }
}

Pair Worker::best_pair(Slot slot) {
  if (block_.pairs[slot] != kNoPair) return block_.pairs[slot];
  return softmax_.best_allowed_pair(block_, slot);
}

Slot Worker::first_slot(size_t piece) const {
  return block_.sentences[piece].begin + Slot(pieces_[piece].output_begin - pieces_[piece].begin);
}

void Worker::write_results(const Sentences& sentences, TaggingRequest request, TaggingResult& out) {
  const bool has_confidence = request.detail >= Detail::kConfidence;
  std::array<Analysis, kBlockSlots> analyses;
  std::array<float, kBlockSlots> confidences;
  if (has_confidence) softmax_.write_confidences(block_, confidences.data());
  if (request.detail == Detail::kDistribution) write_distributions(request.finest, out);

  // A confidence covers XPOS, even if the caller only needs UPOS.
  const Column finest = has_confidence ? std::max(request.finest, kXpos) : request.finest;
  if (network_.pairs.is_ambiguous_in(finest)) {
    decoder_.choose_analyses(block_, analyses.data(),
                             has_confidence ? confidences.data() : nullptr);
  } else {
    for (const Slot slot : block_.words) {
      analyses[slot] = network_.pairs.first_analysis(block_.pairs[slot]);
    }
  }

  for (size_t piece = 0; piece < pieces_.size(); ++piece) {
    const size_t begin = pieces_[piece].output_begin;
    const size_t end = pieces_[piece].output_end;
    const Slot slot = first_slot(piece);
    std::copy_n(&analyses[slot], end - begin, &out.analyses[begin]);
    if (has_confidence) std::copy_n(&confidences[slot], end - begin, &out.confidence[begin]);
    if (request.lemmas) lemma_writer_.write(sentences, begin, end, block_, slot, out);
  }
}

void Worker::write_distributions(Column finest, TaggingResult& out) {
  for (size_t piece = 0; piece < pieces_.size(); ++piece) {
    const size_t begin = pieces_[piece].output_begin;
    const size_t end = pieces_[piece].output_end;
    Slot slot = first_slot(piece);
    for (size_t word = begin; word < end; ++word, ++slot) {
      out.stages[word] = block_.last_stages[slot];
      out.distribution[word] = softmax_.distribution(block_, slot);
      if (network_.pairs.is_ambiguous_in(finest)) {
        decoder_.refine(block_, slot, out.distribution[word]);
      }
    }
  }
}

}  // namespace hinshi
