#include "tagging/worker.hpp"

#include <algorithm>

namespace hinshi {
namespace {

// A longer sentence is tagged in overlapping pieces, so that memory does not grow with it.
constexpr size_t kLongestPiece = 320, kOverlap = 16;
constexpr size_t kSlotsAhead = 12;  // for prefetching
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

void Worker::tag(const Sentences& sentences, size_t begin, size_t end, Tagged& out) {
  for (size_t sentence = begin; sentence < end; ++sentence) {
    const size_t first = sentences.begin(sentence), stop = sentences.end(sentence);
    for (size_t from = first; from < stop; from += kLongestPiece) {
      const size_t to = std::min(from + kLongestPiece, stop);
      const Piece piece{from == first ? first : from - kOverlap, std::min(to + kOverlap, stop),
                        from, to};
      if (block_.size + (piece.end - piece.begin) + network_.reach > Block::kSlots) {
        run_block(sentences, out);
      }
      add_piece(piece);
    }
  }
  if (!pieces_.empty()) run_block(sentences, out);
}

void Worker::add_piece(Piece piece) {
  const auto begin = static_cast<Slot>(block_.size);
  for (size_t word = piece.begin; word < piece.end; ++word) {
    const auto slot = static_cast<Slot>(block_.size++);
    block_.words.push_back(slot);
    block_.sentence_of[slot] = static_cast<uint16_t>(pieces_.size());
    word_numbers_[slot] = word;
  }
  block_.sentences.push_back({begin, static_cast<Slot>(block_.size)});
  pieces_.push_back(piece);
  add_boundary();
}

void Worker::add_boundary() {
  std::fill_n(block_.records.begin() + block_.size, network_.reach, boundary_record_.data());
  block_.size += network_.reach;
}

void Worker::run_block(const Sentences& sentences, Tagged& out) {
  find_records(sentences);
  const size_t glance_bytes = network_.record.window.rows_at;
  size_t fetched = network_.reach;
  for (const Slot slot : block_.words) {
    for (const size_t end = std::min(slot + kSlotsAhead, block_.size); fetched < end; ++fetched) {
      prefetch(block_.records[fetched], glance_bytes);
    }
    kernels_.sum_window(network_.record.linear, &block_.records[slot], block_.scores[slot]);
  }
  if (network_.sparse.needs_attributes()) sparse_.add_word_features(block_);
  looks_.run(block_);
  decode(out);
  pieces_.clear();
  block_.sentences.clear();
  block_.words.clear();
  block_.size = network_.reach;
}

void Worker::find_records(const Sentences& sentences) {
  cache_.make_room();
  for (const Slot slot : block_.words) {
    ids_[slot] = WordId::of(sentences.word(word_numbers_[slot]));
    cache_.prefetch_entry(ids_[slot]);
  }
  new_words_.clear();
  for (const Slot slot : block_.words) {
    const auto [record, is_new] = cache_.find(ids_[slot]);
    block_.records[slot] = record;
    if (is_new) new_words_.push_back({sentences.word(word_numbers_[slot]), record});
  }
  writer_.write(new_words_);
}

void Worker::decode(Tagged& out) {
  const TagSet& tags = network_.tags;
  const bool has_history = !network_.sparse.of_history.empty();
  for (const Slot slot : block_.words) {
    if (has_history) {
      sparse_.add_history_features(block_, slot);
      block_.rankings[slot] =
          kernels_.rank(block_.scores[slot], tags.size(kUpos), tags.size(kXpos));
    }
    const Pair pair = decoder_.best_pair(block_, slot);
    if (has_history) sparse_.set_tag(slot, pair);

    const size_t word = word_numbers_[slot];
    const Piece& piece = pieces_[block_.sentence_of[slot]];
    if (word < piece.from || word >= piece.to) continue;
    out.pairs[word] = pair;
    if (out.confidence.empty()) continue;
    float* distribution =
        out.distribution.empty() ? nullptr : &out.distribution[word * tags.pair_count()];
    out.confidence[word] = decoder_.confidence(block_, slot, pair, distribution);
  }
}

}  // namespace hinshi
