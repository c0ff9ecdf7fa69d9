#include "tagging/looks.hpp"

#include <algorithm>
#include <utility>

namespace hinshi {
namespace {

constexpr ptrdiff_t kWordsAhead = 4;  // for prefetching

}  // namespace

Looks::Looks(const Network& network, const Kernels& kernels)
    : network_(network),
      kernels_(kernels),
      codes_(network.widest),
      sums_(network.record.window.width),
      outputs_(network.widest),
      hidden_(network.hidden_units(), network.second ? Block::kSlots : 0) {
  if (!network.second) return;
  summary_.resize(network.word.width);
  summary_sums_.resize(network.word.width);
  // Beyond a sentence's ends the hidden values are zero, and `outputs_` is still all zeros.
  const auto& layers = network.first.layers;
  const Activation& last = layers.empty() ? network.first_pooling : layers.back().activation;
  kernels.pool_floats(last.pooling(), outputs_, 1, codes_);
  boundary_hidden_.assign(codes_[0], codes_[0] + whole_lanes(last.units()));
}

void Looks::glance(Block& block) {
  unsure_ = block.words;
  rank_and_keep_unsure(block, kGlance, network_.first.margin);
}

void Looks::recall_glance(Block& block) {
  const size_t first = network_.reach;
  if (network_.support) {
    kernels_.match_keys(network_.record.support, &block.records[first], block.size - 2 * first,
                        &matches_[first]);
  }
  const int32_t margin = network_.first.margin;
  unsure_.size = 0;
  for (const Slot slot : block.words) {
    const RecordHead head = block.head(slot);
    const int32_t lead = head.lead + head.query.support(matches_[slot]);
    block.pairs[slot] = head.pair;
    block.looks[slot] = kGlance;
    unsure_.add_if((lead < margin) | (head.pair == kNoPair), slot);
  }
  sum_linear_rows(block, unsure_);
}

void Looks::score_recalled(Block& block) {
  Block::Slots sure;
  for (const Slot slot : block.words) sure.add_if(block.looks[slot] == kGlance, slot);
  sum_linear_rows(block, sure);
  const TagSet& tags = network_.tags;
  for (const Slot slot : sure) {
    const auto upos = static_cast<uint16_t>(tags.tag(block.pairs[slot], kUpos));
    const auto xpos = static_cast<uint16_t>(tags.tag(block.pairs[slot], kXpos));
    const int32_t support = block.head(slot).query.support(matches_[slot]);
    block.scores[slot][upos] += support;
    block.scores[slot][tags.size(kUpos) + xpos] += support;
    block.rankings[slot] = {upos, xpos, 0};
  }
}

void Looks::sum_linear_rows(Block& block, const Block::Slots& slots) {
  for (const Slot* slot = slots.begin(); slot != slots.end(); ++slot) {
    sum_window(network_.record.linear, block, slot, slots.end(), block.scores[*slot]);
  }
}

// Meanwhile fetches the rows of a word further on, before `end`.
void Looks::sum_window(const WindowRows& window, const Block& block, const Slot* slot,
                       const Slot* end, int16_t* sums) const {
  const Slot ahead = slot[std::min(kWordsAhead, end - slot - 1)];
  const uint8_t* const* records = &block.records[ahead - window.radius];
  for (size_t place = 0; place <= 2 * window.radius; ++place) {
    prefetch(records[place] + window.rows_at + place * window.width, window.width);
  }
  kernels_.sum_window(window, &block.records[*slot], sums);
}

void Looks::look_closer(Block& block) {
  first_look(block);
  rank_and_keep_unsure(block, kFirstLook, network_.second ? network_.second->margin : 0);
  if (!network_.second || unsure_.size == 0) return;
  second_look(block);
  rank_and_keep_unsure(block, kSecondLook, 0);
}

void Looks::rank_and_keep_unsure(Block& block, Look look, int32_t margin) {
  const size_t count = std::exchange(unsure_.size, 0);
  for (size_t i = 0; i < count; ++i) {
    const Slot slot = unsure_.items[i];
    block.rankings[slot] = network_.rank(kernels_, block.scores[slot]);
    block.looks[slot] = look;
    block.pairs[slot] =
        network_.sure_pair(block.rankings[slot], margin, block.head(slot).constraint);
    unsure_.add_if(block.pairs[slot] == kNoPair, slot);
  }
}

void Looks::first_look(Block& block) {
  std::fill_n(has_hidden_.begin(), block.size, false);
  in_parts(unsure_, [&](const Slot* slots, size_t count) {
    compute_hidden(block, slots, count, unsure_.end());
    add_output(network_.first, block, slots, count);
  });
}

void Looks::second_look(Block& block) {
  const size_t radius = network_.second->hidden_radius;
  neighbours_.size = 0;
  for (const Slot slot : unsure_) {
    const auto [begin, end] = block.sentences[block.sentence_of[slot]];
    for (Slot near = std::max<Slot>(slot - radius, begin); near < end && near <= slot + radius;
         ++near) {
      neighbours_.add_if(!has_hidden_[near], near);
      has_hidden_[near] = true;
    }
  }
  in_parts(neighbours_, [&](const Slot* slots, size_t count) {
    compute_hidden(block, slots, count, neighbours_.end());
  });

  size_t summarised = SIZE_MAX;
  in_parts(unsure_, [&](const Slot* slots, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const size_t sentence = block.sentence_of[slots[i]];
      if (sentence != summarised) summarise(block, block.sentences[summarised = sentence]);
      gather_context(block, slots[i], codes_[i]);
    }
    run_layers(*network_.second, count);
    add_output(*network_.second, block, slots, count);
  });
}

// Leaves the first look's last hidden layer in `codes_`.
void Looks::compute_hidden(const Block& block, const Slot* slots, size_t count, const Slot* end) {
  for (size_t i = 0; i < count; ++i) {
    sum_window(network_.record.window, block, slots + i, end, sums_[i]);
  }
  kernels_.pool_sums(network_.first_pooling.pooling(), sums_, count, codes_);
  run_layers(network_.first, count);
  if (!network_.second) return;
  const size_t units = network_.hidden_units();
  for (size_t i = 0; i < count; ++i) {
    copy_lanes(codes_[i], units, hidden_[slots[i]]);
    has_hidden_[slots[i]] = true;
  }
}

void Looks::summarise(const Block& block, Block::Sentence sentence) {
  static_assert(Block::kSlots * kTopCode <= UINT16_MAX);
  const size_t width = summary_.size();
  uint16_t* __restrict sums = summary_sums_.data();
  std::fill_n(sums, width, 0);
  for (Slot slot = sentence.begin; slot < sentence.end; ++slot) {
    const uint8_t* __restrict values = block.records[slot] + network_.record.values_at;
    for (size_t at = 0; at < width; ++at) sums[at] += values[at];
  }
  const float share = 1.0f / (sentence.end - sentence.begin);
  std::transform(sums, sums + width, summary_.begin(),
                 [share](uint16_t sum) { return static_cast<uint8_t>(sum * share + 0.5f); });
}

void Looks::gather_context(const Block& block, Slot slot, uint8_t* input) {
  const SecondLook& look = *network_.second;
  const size_t units = network_.hidden_units(), width = network_.word.width;
  for (Slot near = slot - look.hidden_radius; near <= slot + look.hidden_radius; ++near) {
    const uint8_t* hidden = has_hidden_[near] ? hidden_[near] : boundary_hidden_.data();
    input = copy_lanes(hidden, units, input);
  }
  for (Slot near = slot - look.values_radius; near <= slot + look.values_radius; ++near) {
    input = copy_lanes(block.records[near] + network_.record.values_at, width, input);
  }
  std::copy(summary_.begin(), summary_.end(), input);
}

void Looks::run_layers(const LookLayers& look, size_t count) {
  for (const Layer& layer : look.layers) {
    kernels_.multiply(layer.dense.matrix(), codes_, count, outputs_);
    kernels_.pool_floats(layer.activation.pooling(), outputs_, count, codes_);
  }
}

void Looks::add_output(const LookLayers& look, Block& block, const Slot* slots, size_t count) {
  kernels_.multiply(look.output.matrix(), codes_, count, outputs_);
  for (size_t i = 0; i < count; ++i) {
    kernels_.add_floats(outputs_[i], network_.score_count, block.scores[slots[i]]);
  }
}

}  // namespace hinshi
