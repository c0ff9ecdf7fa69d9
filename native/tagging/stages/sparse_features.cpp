#include "tagging/stages/sparse_features.hpp"

namespace hinshi {

SparseFeatures::SparseFeatures(const StageInputs& from, size_t radius)
    : weights_(from.tensors, "word.sparse", from.pairs.score_count()),
      ambiguous_forms_(from.tensors, "word.ambiguity.keys"),
      ambiguity_classes_(
          from.tensors.vector<Key>("word.ambiguity.classes", ambiguous_forms_.size())),
      radius_(radius),
      score_gain_(from.score_gain) {
  for (const float scale : weights_.scales) {
    if (!(scale >= 0 && scale * score_gain_ < INT16_MAX - 1))
      throw ModelError("word.sparse.scales is out of range");
  }
  for (const FeatureTemplate& feature : read_templates(from.tensors)) {
    bool needs_history = false;
    size_t furthest = 0;
    for (const auto& part : feature.parts) {
      needs_history |= part.attribute == kPredictedTag;
      furthest = std::max(furthest, from.layout.reach_to(std::abs(part.offset)));
    }
    const bool fits_record = feature.parts.size() == 1 && furthest <= radius;
    (needs_history ? of_history_
     : fits_record ? of_one_word_
                   : of_several_words_)
        .push_back(feature);
  }
  attributes_at_ = from.layout.take(span_words() ? sizeof(Attributes) : 0);
}

void SparseFeatures::write_records(const NewWords& words, Block& block) const {
  for (size_t i = 0; i < words.count; ++i) {
    Attributes attributes = words.attributes[i];
    if (attributes[kAmbiguityClass] != kBoundaryKey) {
      const uint32_t at = ambiguous_forms_.find(attributes[kForm]);
      attributes[kAmbiguityClass] = at == KeyIndex::kAbsent ? kUnseenKey : ambiguity_classes_[at];
    }
    if (span_words())
      std::memcpy(words.records[i] + attributes_at_, &attributes, sizeof attributes);
    for (const FeatureTemplate& feature : of_one_word_) {
      const uint32_t at =
          weights_.index.find(feature.key([&](int) -> auto& { return attributes; }));
      const size_t place = radius_ + feature.parts[0].offset;
      weights_.add_row(block.kernels, at, score_gain_,
                       block.outputs[i] + place * weights_.rows.columns());
    }
  }
}

void SparseFeatures::add_scores(Block& block) const {
  if (!span_words()) return;
  block.attributes.resize(block.size);
  for (Slot slot = 0; slot < block.size; ++slot) {
    std::memcpy(&block.attributes[slot], block.records[slot] + attributes_at_, sizeof(Attributes));
  }
  in_parts(block.words,
           [&](const Slot* slots, size_t count) { add(of_several_words_, slots, count, block); });
}

// In three passes, so that the cache misses overlap.
void SparseFeatures::add(const std::vector<FeatureTemplate>& templates, const Slot* slots,
                         size_t count, Block& block) const {
  std::vector<uint32_t>& found = block.found;
  found.clear();
  for (size_t i = 0; i < count; ++i) {
    const Attributes* here = &block.attributes[slots[i]];
    for (const FeatureTemplate& feature : templates) {
      found.push_back(feature.key([here](int offset) -> auto& { return here[offset]; }));
      weights_.index.prefetch_key(found.back());
    }
  }
  for (uint32_t& key_then_row : found) {
    key_then_row = weights_.index.find(key_then_row);
    if (key_then_row != KeyIndex::kAbsent) weights_.prefetch_row(key_then_row);
  }
  const uint32_t* row = found.data();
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
