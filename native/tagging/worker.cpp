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
  new_words_.count = 1;
  new_words_.attributes[0].fill(kBoundaryKey);
  new_words_.records[0] = boundary_record_.data();
  network.embedding.embed_boundary(new_words_, block_);
  write_records();
  add_boundary();
}

void Worker::tag(const Sentences& sentences, size_t begin, size_t end, Request request,
                 Tagging& out) {
  for (size_t sentence = begin; sentence < end; ++sentence) {
    const size_t first = sentences.begin(sentence), stop = sentences.end(sentence);
    for (size_t from = first; from < stop; from += kLongestPiece) {
      const size_t to = std::min(from + kLongestPiece, stop);
      const Piece piece{from == first ? first : from - kPieceOverlap,
                        std::min(to + kPieceOverlap, stop), from, to};
      if (block_.size + (piece.end - piece.begin) + cascade_.layout.reach > kBlockSlots) {
        run_block(sentences, request, out);
      }
      add_piece(sentences, piece);
    }
  }
  if (!pieces_.empty()) run_block(sentences, request, out);
  if (request.lemmas) lemma_writer_.finish(*request.lemmas, sentences, out);
}

void Worker::add_piece(const Sentences& sentences, Piece piece) {
  const auto begin = static_cast<Slot>(block_.size);
  Slot slot = begin;
  for (size_t word = piece.begin; word < piece.end; ++word, ++slot) {
    block_.words.add_if(true, slot);
    block_.sentence_of[slot] = static_cast<uint16_t>(pieces_.size());
    ids_[slot] = WordId::of(sentences.word(word));
    cache_.prefetch_entry(ids_[slot]);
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

void Worker::run_block(const Sentences& sentences, Request request, Tagging& out) {
  if (!cache_.has_room()) {
    if (request.lemmas) lemma_writer_.look_up_missing(*request.lemmas, sentences, out);
    cache_.make_room();
  }
  find_records(sentences);
  run_cascade(request.detail);
  hand_over(sentences, request, out);
  std::fill_n(block_.has_window_units.begin(), block_.size, false);
  pieces_.clear();
  block_.sentences.clear();
  block_.words.size = block_.sentence_row_count = 0;
  block_.size = cascade_.layout.reach;
}

size_t Worker::word_at(Slot slot) const {
  const size_t piece = block_.sentence_of[slot];
  return pieces_[piece].begin + (slot - block_.sentences[piece].begin);
}

void Worker::find_records(const Sentences& sentences) {
  Slots unknown;
  for (const Slot slot : block_.words) {
    const auto [record, is_new] = cache_.find(ids_[slot]);
    block_.records[slot] = record;
    if (is_new) {
      unknown.add_if(true, slot);
    } else {
      prefetch(record);
      prefetch(record + 64);
    }
  }
  in_parts(unknown, [&](const Slot* slots, size_t count) {
    new_words_.count = count;
    for (size_t i = 0; i < count; ++i) {
      const std::string_view form = sentences.word(word_at(slots[i]));
      uint8_t* record = new_words_.records[i] = const_cast<uint8_t*>(block_.records[slots[i]]);
      new_words_.attributes[i] = attributes_of(form, network_.normal_form);
      network_.embedding.prefetch_indexes(new_words_.attributes[i]);
      // Written first, since prefetching from a page that was never touched is slow.
      const RecordHeader header{lexicon_.constraint_of(form), kNoPair, 0, 0, 0};
      std::memcpy(record, &header, sizeof header);
      new (record + kReadingsAt) Readings(SettledAnalyses::word_key(new_words_.attributes[i]));
      prefetch(record, cascade_.layout.record_size());
    }
    network_.embedding.embed(new_words_, block_);
    write_records();
  });
}

void Worker::write_records() {
  for (const Cascade::Step& step : cascade_.steps) step.stage->write_records(new_words_, block_);
}

void Worker::run_cascade(Detail detail) {
  const WordStage& word_stage = network_.word_stage;
  const bool is_recalled = word_stage.sees_one_word();
  Slots in_doubt;
  if (is_recalled) {
    word_stage.recall(block_, cascade_.steps[0].margin, in_doubt);
  } else {
    in_doubt = block_.words;
  }
  for (size_t at = is_recalled; at < cascade_.steps.size() && in_doubt.size; ++at) {
    const Cascade::Step& step = cascade_.steps[at];
    step.stage->add_scores(block_, in_doubt);
    for (size_t i = 0, count = std::exchange(in_doubt.size, 0); i < count; ++i) {
      const Slot slot = in_doubt.items[i];
      block_.last_stages[slot] = static_cast<uint8_t>(at);
      in_doubt.add_if(!settle(block_, network_.pairs, slot, step.margin), slot);
    }
  }
  if (is_recalled && detail > Detail::kTags) {
    word_stage.score_recalled(
        block_, detail == Detail::kConfidence ? softmax_.certain_margin(0) : INT32_MAX);
  }
  if (const SparseFeatures* history = word_stage.history()) {
    for (const Slot slot : block_.words) {
      history->add_history_scores(block_, slot);
      settle(block_, network_.pairs, slot, 0);
      history->set_tag(block_, slot, best_pair(slot));
    }
  } else {
    for (const Slot slot : in_doubt) best_pair(slot);
  }
}

Pair Worker::best_pair(Slot slot) {
  if (block_.pairs[slot] == kNoPair) block_.pairs[slot] = softmax_.best_allowed_pair(block_, slot);
  return block_.pairs[slot];
}

Slot Worker::first_slot(size_t piece) const {
  return block_.sentences[piece].begin + Slot(pieces_[piece].from - pieces_[piece].begin);
}

void Worker::hand_over(const Sentences& sentences, Request request, Tagging& out) {
  const bool has_confidence = request.detail >= Detail::kConfidence;
  std::array<Analysis, kBlockSlots> analyses;
  std::array<float, kBlockSlots> confidences;
  if (has_confidence) softmax_.write_confidences(block_, confidences.data());
  if (request.detail == Detail::kDistribution) write_distributions(request.finest, out);

  // A confidence covers XPOS, whatever is asked for.
  const Column finest = has_confidence ? std::max(request.finest, kXpos) : request.finest;
  if (network_.pairs.leaves_open(finest)) {
    decoder_.choose_analyses(block_, analyses.data(),
                             has_confidence ? confidences.data() : nullptr);
  } else {
    for (const Slot slot : block_.words)
      analyses[slot] = network_.pairs.first_analysis(block_.pairs[slot]);
  }

  for (size_t piece = 0; piece < pieces_.size(); ++piece) {
    const size_t from = pieces_[piece].from, to = pieces_[piece].to;
    const Slot slot = first_slot(piece);
    std::copy_n(&analyses[slot], to - from, &out.analyses[from]);
    if (has_confidence) std::copy_n(&confidences[slot], to - from, &out.confidence[from]);
    if (request.lemmas) lemma_writer_.write(sentences, from, to, block_, slot, out);
  }
}

void Worker::write_distributions(Column finest, Tagging& out) {
  for (size_t piece = 0; piece < pieces_.size(); ++piece) {
    Slot slot = first_slot(piece);
    for (size_t word = pieces_[piece].from; word < pieces_[piece].to; ++word, ++slot) {
      out.stages[word] = block_.last_stages[slot];
      out.distribution[word] = softmax_.distribution(block_, slot);
      if (network_.pairs.leaves_open(finest)) decoder_.refine(block_, slot, out.distribution[word]);
    }
  }
}

}  // namespace hinshi
