#include "tagging/looks.hpp"

#include <algorithm>

#include "tagging/lexicon.hpp"

namespace hinshi {
namespace {

template <class Work>
void in_parts(const std::vector<Slot>& slots, const Work& work) {
  for (size_t first = 0; first < slots.size(); first += kScratchRows) {
    work(&slots[first], std::min(kScratchRows, slots.size() - first));
  }
}

}  // namespace

Looks::Looks(const Network& network, const Kernels& kernels)
    : network_(network),
      kernels_(kernels),
      codes_(network.widest),
      sums_(network.record.window.width),
      outputs_(network.widest) {
  if (!network.second) return;
  hidden_.resize(Block::kSlots * network.hidden_units());
  summary_.resize(network.word.width);
  summary_sums_.resize(network.word.width);
  // Beyond a sentence's ends the hidden values are zero, and `outputs_` is still all zeros.
  const auto& layers = network.first.layers;
  const Activation& last = layers.empty() ? network.first_pooling : layers.back().activation;
  kernels.pool_floats(last.pooling(), outputs_, 1, codes_);
  boundary_hidden_.assign(codes_[0], codes_[0] + last.units());
}

void Looks::run(Block& block) {
  unsure_ = block.words;
  rank_and_keep_unsure(block, kGlance, network_.first.margin);
  first_look(block);
  rank_and_keep_unsure(block, kFirstLook, network_.second ? network_.second->margin : 0);
  if (!network_.second || unsure_.empty()) return;
  second_look(block);
  rank_and_keep_unsure(block, kSecondLook, 0);
}

void Looks::rank_and_keep_unsure(Block& block, Look look, int32_t margin) {
  const TagSet& tags = network_.tags;
  const size_t upos_count = tags.size(kUpos), xpos_count = tags.size(kXpos);
  size_t kept = 0;
  for (const Slot slot : unsure_) {
    const Ranking ranking = kernels_.rank(block.scores[slot], upos_count, xpos_count);
    block.rankings[slot] = ranking;
    block.looks[slot] = look;
    unsure_[kept] = slot;
    // The margin says nothing where the best tags may not be given. No branch: it is a coin toss.
    kept += (ranking.margin < margin) | (block.constraint(slot) != Lexicon::kUnconstrained) |
            (tags.pair_of(ranking.upos, ranking.xpos) == TagSet::kNoPair);
  }
  unsure_.resize(kept);
}

void Looks::first_look(Block& block) {
  std::fill_n(has_hidden_.begin(), block.size, false);
  in_parts(unsure_, [&](const Slot* slots, size_t count) {
    compute_hidden(block, slots, count);
    add_output(network_.first, block, slots, count);
  });
}

void Looks::second_look(Block& block) {
  const size_t radius = network_.second->hidden_radius;
  neighbours_.clear();
  for (const Slot slot : unsure_) {
    const auto [begin, end] = block.sentences[block.sentence_of[slot]];
    for (Slot near = std::max<Slot>(slot - radius, begin); near < end && near <= slot + radius;
         ++near) {
      if (!has_hidden_[near]) neighbours_.push_back(near);
      has_hidden_[near] = true;
    }
  }
  in_parts(neighbours_,
           [&](const Slot* slots, size_t count) { compute_hidden(block, slots, count); });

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
void Looks::compute_hidden(const Block& block, const Slot* slots, size_t count) {
  const WindowRows& window = network_.record.window;
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* const* records = &block.records[slots[i] - window.radius];
    for (size_t place = 0; place <= 2 * window.radius; ++place) {
      prefetch(records[place] + window.rows_at + place * window.width, window.width);
    }
  }
  for (size_t i = 0; i < count; ++i)
    kernels_.sum_window(window, &block.records[slots[i]], sums_[i]);
  kernels_.pool_sums(network_.first_pooling.pooling(), sums_, count, codes_);
  run_layers(network_.first, count);
  if (!network_.second) return;
  const size_t units = network_.hidden_units();
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(&hidden_[slots[i] * units], codes_[i], units);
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
    const uint8_t* hidden = has_hidden_[near] ? &hidden_[near * units] : boundary_hidden_.data();
    input = std::copy_n(hidden, units, input);
  }
  for (Slot near = slot - look.values_radius; near <= slot + look.values_radius; ++near) {
    input = std::copy_n(block.records[near] + network_.record.values_at, width, input);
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
