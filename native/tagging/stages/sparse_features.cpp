#include "tagging/stages/sparse_features.hpp"

namespace hinshi {

SparseFeatures::SparseFeatures(const NetworkParts& parts, size_t radius)
    : weights_(parts.tensors, "word.sparse", parts.pairs.score_count()),
      ambiguous_forms_(parts.tensors, "word.ambiguity.keys"),
      ambiguity_classes_(
          parts.tensors.vector<Key>("word.ambiguity.classes", ambiguous_forms_.size())),
      radius_(radius),
      score_gain_(parts.score_gain) {
  for (const float scale : weights_.scales) {
    const bool fits = scale >= 0 && scale * score_gain_ < INT16_MAX - 1;  // False for NaN too.
    if (!fits) throw ModelError("word.sparse.scales is out of range");
  }
  for (const FeatureTemplate& feature : read_templates(parts.tensors)) {
    bool needs_history = false;
    size_t max_distance = 0;
    for (const auto& part : feature.parts) {
      needs_history |= part.attribute == kPredictedTag;
      max_distance = std::max(max_distance, parts.layout.include_radius(std::abs(part.offset)));
    }
    if (needs_history) {
      of_history_.push_back(feature);
    } else if (feature.parts.size() == 1 && max_distance <= radius) {
      of_one_word_.push_back(feature);
    } else {
      of_several_words_.push_back(feature);
    }
  }
  attributes_offset_ = parts.layout.allocate(spans_words() ? sizeof(Attributes) : 0);
}

void SparseFeatures::write_records(const NewWords& words, WordBlock& block) const {
  for (size_t i = 0; i < words.count; ++i) {
    Attributes attributes = words.attributes[i];
    if (attributes[kAmbiguityClass] != kBoundaryKey) {
      const uint32_t row = ambiguous_forms_.find(attributes[kForm]);
      attributes[kAmbiguityClass] = row == KeyIndex::kAbsent ? kUnseenKey : ambiguity_classes_[row];
    }
    if (spans_words()) {
      std::memcpy(words.records[i] + attributes_offset_, &attributes, sizeof attributes);
    }
    for (const FeatureTemplate& feature : of_one_word_) {
      const uint32_t row =
          weights_.index.find(feature.key([&](int) -> auto& { return attributes; }));
      const size_t position = radius_ + feature.parts[0].offset;
      weights_.add_row(block.kernels, row, score_gain_,
                       block.outputs[i] + position * weights_.rows.columns());
    }
  }
}

void SparseFeatures::add_scores(WordBlock& block) const {
  if (!spans_words()) return;
  block.attributes.resize(block.size);
  for (Slot slot = 0; slot < block.size; ++slot) {
    std::memcpy(&block.attributes[slot], block.records[slot] + attributes_offset_,
                sizeof(Attributes));
  }
  for_each_batch(block.words, [&](const Slot* slots, size_t count) {
    add(of_several_words_, slots, count, block);
  });
}

// This works in three passes, so that the cache misses overlap: it computes the keys, replaces each
// key with the index of its row, and adds the rows.
void SparseFeatures::add(const std::vector<FeatureTemplate>& templates, const Slot* slots,
                         size_t count, WordBlock& block) const {
  std::vector<uint32_t>& table_rows = block.table_rows;
  table_rows.clear();
  for (size_t i = 0; i < count; ++i) {
    const Attributes* here = &block.attributes[slots[i]];
    for (const FeatureTemplate& feature : templates) {
      table_rows.push_back(feature.key([here](int offset) -> auto& { return here[offset]; }));
      weights_.index.prefetch_key(table_rows.back());
    }
  }
  for (uint32_t& item : table_rows) {
    item = weights_.index.find(item);
    if (item != KeyIndex::kAbsent) weights_.prefetch_row(item);
  }
  const uint32_t* row = table_rows.data();
  for (size_t i = 0; i < count; ++i) {
    for (const uint32_t* end = row + templates.size(); row != end; ++row) {
      if (*row == KeyIndex::kAbsent) continue;
      const auto multiplier = static_cast<int16_t>(weights_.scales[*row] * score_gain_ + 0.5f);
      block.kernels.add_row(weights_.rows.row(*row), multiplier, weights_.rows.columns(),
                            block.scores[slots[i]]);
    }
  }
}

}  // namespace hinshi
