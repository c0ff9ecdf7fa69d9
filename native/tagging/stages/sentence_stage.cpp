#include "tagging/stages/sentence_stage.hpp"

namespace hinshi {
namespace {

// Sentences go through the layers in groups of about this many words, which fit in the CPU's cache.
constexpr size_t kWordsInGroup = 32;
// This stage reads its rows as floats, and never sums them in 16 bits. The gain only has to be
// large enough that rounding a row's multiplier to an integer loses little.
constexpr float kRowGain = 256;
constexpr size_t kMaxSentenceUnits = 8192;

// Reads an activation whose width must be a multiple of `multiple`.
Activation read_units(const Tensors& tensors, const std::string& name, size_t multiple) {
  const size_t units = tensors.vector<float>(name + ".gain").size();
  require(units > 0 && units <= kMaxSentenceUnits && units % multiple == 0,
          name + " has the wrong size");
  return Activation(tensors, name, units);
}

}  // namespace

SentenceStage::SentenceStage(const NetworkParts& parts, const WindowStage& window)
    : window_(window),
      embedding_units_(parts.embedding.units()),
      scanned_(read_units(parts.tensors, "sentence.scanned", 2 * kLanes)),
      normal_(read_units(parts.tensors, "sentence.normal", kLanes)),
      rows_(parts.tensors, "sentence", parts.embedding, /*radius=*/0,
            2 * scanned_.units() + normal_.units(), kRowGain, parts.layout),
      input_(parts.tensors, "sentence.input", scanned_.units() + window.units(), normal_.units()),
      output_(parts.tensors, "sentence.output", normal_.units(), parts.pairs.score_count(),
              parts.score_gain) {
  const Tensors& tensors = parts.tensors;
  const size_t units = normal_.units();
  const size_t states = scanned_.units();
  while (true) {
    const std::string name = "sentence.blocks." + std::to_string(blocks_.size());
    if (!tensors.has(name + ".gates.weights")) break;
    const Layer up(tensors, name + ".up", read_width());
    blocks_.push_back({Activation(tensors, name + ".normal", units),
                       Activation(tensors, name + ".scanned", states),
                       Dense(tensors, name + ".gates", units, 2 * states), up,
                       Dense(tensors, name + ".down", up.units(), units)});
    parts.layout.include_width(up.units());
  }
  require(!blocks_.empty() && parts.embedding.has_layers(), "the sentence stage lacks a part");
  parts.layout.include_width(width());
  parts.layout.sentence_width = states + std::max({states, units, window.units()});
}

void SentenceStage::write_records(const NewWords& words, WordBlock& block) const {
  rows_.compute(words, block);
  rows_.store(words, block);
}

void SentenceStage::add_scores(WordBlock& block, const SlotList& words) const {
  prepare(block, words);
  const Kernels& kernels = block.kernels;
  const ScanBlock& last = blocks_.back();
  Scratch<float>& x = block.undecided_x;
  for_each_batch(words, [&](const Slot* slots, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const size_t row = block.sentence_rows[slots[i]];
      copy_lanes(block.sentence_units[row], read_width(), block.codes[i]);
      std::copy_n(block.sentence_x[row], normal_.units(), x[i]);
    }
    last.up.run(kernels, block.codes, count, block.outputs, block.codes);
    kernels.multiply(last.down.matrix(), block.codes, count, block.outputs);
    kernels.add_and_normalize(normal_.pooling(), block.outputs, count, x, block.codes);
    add_to_scores(output_, block, slots, count);
  });
}

// Scans the sentences of these words, unless they have been scanned already.
void SentenceStage::prepare(WordBlock& block, const SlotList& words) const {
  SlotList unscanned;
  for (const Slot slot : words) {
    WordBlock::Sentence& sentence = block.sentences[block.sentence_of[slot]];
    if (sentence.is_scanned) continue;
    sentence.is_scanned = true;
    for (Slot other = sentence.begin; other < sentence.end; ++other) unscanned.add(other);
  }
  window_.compute_units(block, unscanned);
  const Slot* prefetched = unscanned.begin();
  for (const Slot* first = unscanned.begin(); first != unscanned.end();) {
    // Add whole sentences until the group is large enough.
    const Slot* end = first;
    while (end != unscanned.end() && size_t(end - first) < kWordsInGroup) {
      end += block.sentences[block.sentence_of[*end]].end - *end;
    }
    // Prefetch this group and the next, whose last sentence may make it twice as long.
    const Slot* prefetch_end = end + std::min<size_t>(2 * kWordsInGroup, unscanned.end() - end);
    for (; prefetched != prefetch_end; ++prefetched) rows_.prefetch_row(block.records[*prefetched]);
    scan_sentences(block, first, end - first);
    first = end;
  }
}

void SentenceStage::read(WordBlock& block, const Slot* slots, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* units = block.sentence_units[block.sentence_rows[slots[i]]];
    uint8_t* after_units = copy_lanes(units, read_width(), block.codes[i]);
    copy_lanes(block.embedding(slots[i]), embedding_units_, after_units);
  }
}

// Runs whole sentences through the stage, up to and including the last block's scans. The results
// go to the next free rows of `sentence_units` and `sentence_x`.
void SentenceStage::scan_sentences(WordBlock& block, const Slot* slots, size_t count) const {
  const Kernels& kernels = block.kernels;
  const size_t first = block.sentence_row_count;
  const size_t states = scanned_.units();
  const size_t units = normal_.units();
  for (size_t i = 0; i < count; ++i) {
    block.sentence_rows[slots[i]] = static_cast<uint16_t>(first + i);
    rows_.expand(kernels, block.records[slots[i]], 0, 2 * states, block.scan_sums[i]);
    rows_.expand(kernels, block.records[slots[i]], 2 * states, units, block.sentence_x[first + i]);
    copy_lanes(block.window_units[slots[i]], window_.units(),
               block.sentence_units[first + i] + states);
  }
  scan(scanned_, block, slots, count);
  for (size_t block_index = 0; block_index < blocks_.size(); ++block_index) {
    compute_gates(block_index, block, count);
    scan(blocks_[block_index].scanned, block, slots, count);
  }
  block.sentence_row_count += count;
}

// Adds the output of what precedes a scan block to `x`, normalizes `x`, and computes the gates and
// inputs of the block's scans.
void SentenceStage::compute_gates(size_t block_index, WordBlock& block, size_t count) const {
  const Kernels& kernels = block.kernels;
  const ScanBlock& current = blocks_[block_index];
  for (size_t done = 0; done < count; done += kScratchRows) {
    const size_t batch_size = std::min(kScratchRows, count - done);
    const size_t row = block.sentence_row_count + done;
    const Rows<uint8_t> units = block.sentence_units.from_row(row);
    if (block_index == 0) {
      kernels.multiply(input_.matrix(), units, batch_size, block.outputs);
    } else {
      const ScanBlock& previous = blocks_[block_index - 1];
      previous.up.run(kernels, units, batch_size, block.outputs, block.codes);
      kernels.multiply(previous.down.matrix(), block.codes, batch_size, block.outputs);
    }
    const Rows<uint8_t> normalized{units.data + scanned_.units(), units.stride};
    kernels.add_and_normalize(current.normal.pooling(), block.outputs, batch_size,
                              block.sentence_x.from_row(row), normalized);
    kernels.multiply(current.gates.matrix(), normalized, batch_size,
                     block.scan_sums.from_row(done));
  }
}

void SentenceStage::scan(const Activation& scanned, WordBlock& block, const Slot* slots,
                         size_t count) const {
  for (size_t i = 0; i < count;) {
    const size_t length = block.sentences[block.sentence_of[slots[i]]].end - slots[i];
    block.kernels.scan(scanned.pooling(), block.scan_sums.from_row(i), length,
                       block.sentence_units.from_row(block.sentence_row_count + i));
    i += length;
  }
}

}  // namespace hinshi
