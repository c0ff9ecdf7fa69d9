#include "tagging/sparse_scorer.hpp"

namespace hinshi {

SparseScorer::SparseScorer(const Network& network, const Kernels& kernels)
    : network_(network),
      kernels_(kernels),
      attributes_(network.sparse.needs_attributes() ? Block::kSlots : 0) {}

void SparseScorer::add_word_features(Block& block) {
  for (Slot slot = 0; slot < block.size; ++slot) {
    std::memcpy(&attributes_[slot], block.records[slot] + network_.record.attributes_at,
                sizeof(Attributes));
  }
  in_parts(block.words, [&](const Slot* slots, size_t count) {
    add_features(network_.sparse.of_several_words, slots, count, block);
  });
}

void SparseScorer::add_history_features(Block& block, Slot slot) {
  add_features(network_.sparse.of_history, &slot, 1, block);
}

// In three passes, so that the cache misses overlap.
void SparseScorer::add_features(const std::vector<FeatureTemplate>& templates, const Slot* slots,
                                size_t count, Block& block) {
  const Table& weights = network_.sparse.weights;
  found_.clear();
  for (size_t i = 0; i < count; ++i) {
    const Attributes* here = &attributes_[slots[i]];
    for (const FeatureTemplate& feature : templates) {
      found_.push_back(feature.key([here](int offset) -> auto& { return here[offset]; }));
      weights.index.prefetch_key(found_.back());
    }
  }
  for (uint32_t& key_then_row : found_) {
    key_then_row = weights.index.find(key_then_row);
    if (key_then_row == KeyIndex::kAbsent) continue;
    prefetch(weights.rows.row(key_then_row), network_.score_count);
    prefetch(&weights.scales[key_then_row]);
  }
  const uint32_t* row = found_.data();
  for (size_t i = 0; i < count; ++i) {
    for (const uint32_t* end = row + templates.size(); row != end; ++row) {
      if (*row == KeyIndex::kAbsent) continue;
      const auto multiplier =
          static_cast<int16_t>(weights.scales[*row] * network_.score_gain + 0.5f);
      kernels_.add_row(weights.rows.row(*row), multiplier, network_.score_count,
                       block.scores[slots[i]]);
    }
  }
}

}  // namespace hinshi
