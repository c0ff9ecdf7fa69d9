#include "tagging/record_writer.hpp"

#include <algorithm>
#include <cstring>

namespace hinshi {

RecordWriter::RecordWriter(const Network& network, const Lexicon& lexicon, const Kernels& kernels)
    : network_(network),
      lexicon_(lexicon),
      kernels_(kernels),
      table_rows_(kScratchRows * network.word.sources.size()),
      values_(network.word.width),
      window_rows_(network.widest),
      linear_rows_(network.widest),
      codes_(network.widest),
      keys_(kSupportWidth),
      scores_(network.score_count) {}

void RecordWriter::write(const std::vector<NewWord>& words) {
  const SparsePart& sparse = network_.sparse;
  for (size_t first = 0; first < words.size(); first += kScratchRows) {
    const size_t count = std::min(kScratchRows, words.size() - first);
    for (size_t i = 0; i < count; ++i) {
      const auto [form, record] = words[first + i];
      Attributes& attributes = attributes_[i] = attributes_of(form);
      const uint32_t at = sparse.ambiguous_forms.find(attributes[kForm]);
      attributes[kAmbiguityClass] =
          at == KeyIndex::kAbsent ? kUnseenKey : sparse.ambiguity_classes[at];
      // Written now, since prefetching from a page that was never touched is slow.
      const RecordHead head{lexicon_.constraint_of(form), kNoPair, 0, {}};
      std::memcpy(record, &head, sizeof head);
      for (const auto& source : network_.word.sources) {
        source.table.index.prefetch_start(attributes[source.attribute]);
      }
      records_[i] = record;
    }
    look_up_values(count);
    finish(count);
  }
}

void RecordWriter::write_boundary(uint8_t* record) {
  attributes_[0].fill(kBoundaryKey);
  records_[0] = record;
  std::copy(network_.word.boundary.begin(), network_.word.boundary.end(), values_[0]);
  finish(1);
}

// In three passes, so that the cache misses of all words overlap.
void RecordWriter::look_up_values(size_t count) {
  const auto& sources = network_.word.sources;
  for (size_t i = 0; i < count; ++i) {
    for (const auto& source : sources)
      source.table.index.prefetch_key(attributes_[i][source.attribute]);
  }
  uint32_t* row = table_rows_.data();
  for (size_t i = 0; i < count; ++i) {
    for (const auto& [attribute, offset, table] : sources) {
      const uint32_t at = *row++ = table.index.find(attributes_[i][attribute]);
      if (at == KeyIndex::kAbsent) continue;
      prefetch(table.rows.row(at), table.rows.columns());
      prefetch(&table.scales[at]);
    }
  }
  row = table_rows_.data();
  for (size_t i = 0; i < count; ++i) {
    prefetch(records_[i], network_.record.size);
    std::fill_n(values_[i], network_.word.width, 0.0f);
    for (const auto& [attribute, offset, table] : sources) {
      const uint32_t at = *row++;
      if (at == KeyIndex::kAbsent) continue;
      kernels_.add_scaled(table.rows.row(at), table.scales[at], table.rows.columns(),
                          values_[i] + offset);
    }
  }
}

void RecordWriter::finish(size_t count) {
  const WordPart& word = network_.word;
  const RecordLayout& layout = network_.record;
  if (word.has_layers) {
    mix_values(count);
    kernels_.multiply(word.window_rows.matrix(), codes_, count, window_rows_);
    kernels_.multiply(word.linear_rows.matrix(), codes_, count, linear_rows_);
  } else {
    for (size_t i = 0; i < count; ++i) {
      std::transform(values_[i], values_[i] + word.width, window_rows_[i],
                     [gain = network_.window_gain](float value) { return value * gain; });
      std::fill_n(linear_rows_[i], (2 * layout.linear.radius + 1) * layout.linear.width, 0.0f);
    }
  }
  // Front to back, because a kernel writes a little past the end of each row.
  for (size_t i = 0; i < count; ++i) {
    uint8_t* record = records_[i];
    add_sparse_rows(attributes_[i], linear_rows_[i]);
    add_direct_rows(attributes_[i], window_rows_[i]);
    store(layout.linear, linear_rows_[i], record);
    store(layout.window, window_rows_[i], record);
    if (network_.second) std::memcpy(record + layout.values_at, codes_[i], word.width);
    if (network_.sparse.needs_attributes()) {
      std::memcpy(record + layout.attributes_at, &attributes_[i], sizeof(Attributes));
    }
  }
  if (network_.glance_sees_one_word()) write_verdicts(count);
}

// Takes the words' values from `codes_`.
void RecordWriter::write_verdicts(size_t count) {
  const auto& support = network_.support;
  const SupportRows layout = network_.record.support;
  Scratch<float>& outputs = window_rows_;
  for (size_t i = 0; i < count; ++i) {
    kernels_.sum_window(network_.record.linear, &records_[i], scores_[i]);
  }
  if (support) {
    kernels_.multiply(support->keys.dense.matrix(), codes_, count, outputs);
    kernels_.pool_floats(support->keys.activation.pooling(), outputs, count, keys_);
    kernels_.multiply(support->queries.matrix(), codes_, count, outputs);
  }
  for (size_t i = 0; i < count; ++i) {
    uint8_t* record = records_[i];
    const Ranking best = network_.rank(kernels_, scores_[i]);
    RecordHead head = RecordHead::of(record);
    head.pair = network_.sure_pair(best, 0, head.constraint);
    head.lead = static_cast<uint16_t>(best.margin);
    if (support) {
      std::memcpy(record + layout.keys_at, keys_[i], kSupportWidth);
      head.query = support->store_query(kernels_, outputs[i], best,
                                        reinterpret_cast<int8_t*>(record + layout.query_at));
    }
    std::memcpy(record, &head, sizeof head);
  }
}

// One residual layer, from `values_` to `codes_`.
void RecordWriter::mix_values(size_t count) {
  const WordPart& word = network_.word;
  Scratch<float>& outputs = window_rows_;
  kernels_.pool_floats(word.input.pooling(), values_, count, codes_);
  kernels_.multiply(word.mix.dense.matrix(), codes_, count, outputs);
  kernels_.pool_floats(word.mix.activation.pooling(), outputs, count, codes_);
  kernels_.multiply(word.unmix.matrix(), codes_, count, outputs);
  for (size_t i = 0; i < count; ++i) {
    std::transform(values_[i], values_[i] + word.width, outputs[i], values_[i], std::plus<>());
  }
  kernels_.pool_floats(word.values.pooling(), values_, count, codes_);
}

void RecordWriter::add_sparse_rows(const Attributes& attributes, float* linear_rows) const {
  const Table& weights = network_.sparse.weights;
  const WindowRows& layout = network_.record.linear;
  for (const FeatureTemplate& feature : network_.sparse.of_one_word) {
    const uint32_t at = weights.index.find(feature.key([&](int) -> auto& { return attributes; }));
    if (at == KeyIndex::kAbsent) continue;
    const size_t place = layout.radius + feature.parts[0].offset;
    kernels_.add_scaled(weights.rows.row(at), weights.scales[at] * network_.score_gain,
                        layout.width, linear_rows + place * layout.width);
  }
}

void RecordWriter::add_direct_rows(const Attributes& attributes, float* window_rows) const {
  const Table& table = network_.word.direct_rows;
  const uint32_t at = table.index.find(attributes[kLower]);
  if (at == KeyIndex::kAbsent) return;
  kernels_.add_scaled(table.rows.row(at), table.scales[at] * network_.window_gain,
                      table.rows.columns(), window_rows);
}

void RecordWriter::store(const WindowRows& layout, const float* rows, uint8_t* record) const {
  auto* multipliers = reinterpret_cast<int16_t*>(record + layout.multipliers_at);
  auto* stored = reinterpret_cast<int8_t*>(record + layout.rows_at);
  for (size_t place = 0; place <= 2 * layout.radius; ++place) {
    const size_t at = place * layout.width;
    multipliers[place] = kernels_.quantise(rows + at, layout.width, stored + at);
  }
}

}  // namespace hinshi
