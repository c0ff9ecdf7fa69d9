#include "tagging/worker.hpp"

#include <algorithm>

namespace hinshi {
namespace {

constexpr size_t kOverlap = 16;
static_assert(kLongestPiece + 2 * (kOverlap + kLongestReach) <= Block::kSlots);

}  // namespace

Worker::Worker(const Network& network, const Lexicon& lexicon, const Kernels& kernels)
    : network_(network),
      kernels_(kernels),
      cache_(network.record.size, Block::kSlots),
      writer_(network, lexicon, kernels),
      sparse_(network, kernels),
      looks_(network, kernels),
      decoder_(network, lexicon),
      block_(network),
      boundary_record_(network.record.size + kLanes) {
  writer_.write_boundary(boundary_record_.data());
  add_boundary();
}

void Worker::tag(const Sentences& sentences, size_t begin, size_t end, Tagging& out) {
  for (size_t sentence = begin; sentence < end; ++sentence) {
    const size_t first = sentences.begin(sentence), stop = sentences.end(sentence);
    for (size_t from = first; from < stop; from += kLongestPiece) {
      const size_t to = std::min(from + kLongestPiece, stop);
      const Piece piece{from == first ? first : from - kOverlap, std::min(to + kOverlap, stop),
                        from, to};
      if (block_.size + (piece.end - piece.begin) + network_.reach > Block::kSlots) {
        run_block(sentences, out);
      }
      add_piece(sentences, piece);
    }
  }
  if (!pieces_.empty()) run_block(sentences, out);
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
  std::fill_n(block_.records.begin() + block_.size, network_.reach, boundary_record_.data());
  block_.size += network_.reach;
}

void Worker::run_block(const Sentences& sentences, Tagging& out) {
  find_records(sentences);
  if (network_.glance_sees_one_word()) {
    looks_.recall_glance(block_);
    looks_.look_closer(block_);
    if (!out.confidence.empty()) looks_.score_recalled(block_);
  } else {
    looks_.sum_linear_rows(block_, block_.words);
    if (network_.sparse.needs_attributes()) sparse_.add_word_features(block_);
    looks_.glance(block_);
    looks_.look_closer(block_);
    if (!network_.sparse.of_history.empty()) decode_from_the_left();
  }
  for (size_t piece = 0; piece < pieces_.size(); ++piece) hand_over(piece, out);
  pieces_.clear();
  block_.sentences.clear();
  block_.words.size = 0;
  block_.size = network_.reach;
}

size_t Worker::word_at(Slot slot) const {
  const size_t piece = block_.sentence_of[slot];
  return pieces_[piece].begin + (slot - block_.sentences[piece].begin);
}

void Worker::find_records(const Sentences& sentences) {
  cache_.make_room();
  new_words_.clear();
  for (const Slot slot : block_.words) {
    const auto [record, is_new] = cache_.find(ids_[slot]);
    block_.records[slot] = record;
    if (is_new) {
      new_words_.push_back({sentences.word(word_at(slot)), record});
    } else {
      prefetch(record);
      prefetch(record + 64);
    }
  }
  writer_.write(new_words_);
}

void Worker::decode_from_the_left() {
  for (const Slot slot : block_.words) {
    sparse_.add_history_features(block_, slot);
    block_.rankings[slot] = network_.rank(kernels_, block_.scores[slot]);
    block_.pairs[slot] = network_.sure_pair(block_.rankings[slot], 0, block_.head(slot).constraint);
    sparse_.set_tag(slot, decoder_.best_pair(block_, slot));
  }
}

void Worker::hand_over(size_t index, Tagging& out) {
  const Piece piece = pieces_[index];
  auto slot = static_cast<Slot>(block_.sentences[index].begin + (piece.from - piece.begin));
  for (size_t word = piece.from; word < piece.to; ++word, ++slot) {
    const Pair pair = out.analyses[word] = decoder_.best_pair(block_, slot);
    if (out.confidence.empty()) continue;
    auto* distribution = out.distribution.empty() ? nullptr : &out.distribution[word];
    out.confidence[word] = decoder_.confidence(block_, slot, pair, distribution);
  }
}

}  // namespace hinshi
