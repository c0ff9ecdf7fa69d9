#include "tagging/stages/sentence_stage.hpp"

#include <utility>

namespace hinshi {
namespace {

// Sentences go through the layers in groups of about this many words, which stay in the cache.
constexpr size_t kWordsInGroup = 32;
// The stage's rows are read as floats, so this only has to leave their multipliers a fine step.
constexpr float kRowGain = 256;

Activation read_units(const Tensors& tensors, const std::string& name, size_t multiple) {
  const size_t units = tensors.vector<float>(name + ".gain").size();
  require(units > 0 && units <= 8192 && units % multiple == 0, name + " has the wrong size");
  return Activation(tensors, name, units);
}

}  // namespace

SentenceStage::SentenceStage(const StageInputs& from, const WindowStage& window)
    : window_(window),
      embedding_units_(from.embedding.units()),
      scanned_(read_units(from.tensors, "sentence.scanned", 2 * kLanes)),
      normal_(read_units(from.tensors, "sentence.normal", kLanes)),
      rows_(from.tensors, "sentence", from.embedding, 0, 2 * scanned_.units() + normal_.units(),
            kRowGain, from.layout),
      input_(from.tensors, "sentence.input", scanned_.units() + window.units(), normal_.units()),
      output_(from.tensors, "sentence.output", normal_.units(), from.pairs.score_count(),
              from.score_gain) {
  const Tensors& tensors = from.tensors;
  const size_t units = normal_.units(), states = scanned_.units();
  for (std::string name; tensors.has((name = "sentence.blocks." + std::to_string(blocks_.size())) +
                                     ".gates.weights");) {
    const Layer up(tensors, name + ".up", read_width());
    blocks_.push_back({Activation(tensors, name + ".normal", units),
                       Activation(tensors, name + ".scanned", states),
                       Dense(tensors, name + ".gates", units, 2 * states), up,
                       Dense(tensors, name + ".down", up.units(), units)});
    from.layout.fit(up.units());
  }
  require(!blocks_.empty() && from.embedding.has_layers(), "the sentence stage lacks a part");
  from.layout.fit(width());
  from.layout.sentence_width = states + std::max({states, units, window.units()});
}

void SentenceStage::write_records(const NewWords& words, Block& block) const {
  rows_.compute(words, block);
  rows_.store(words, block);
}

void SentenceStage::add_scores(Block& block, const Slots& words) const {
  prepare(block, words);
  const Kernels& kernels = block.kernels;
  const ScanBlock& last = blocks_.back();
  Scratch<float>& x = block.doubted_x;
  in_parts(words, [&](const Slot* slots, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const size_t row = block.sentence_rows[slots[i]];
      copy_lanes(block.sentence_units[row], read_width(), block.codes[i]);
      std::copy_n(block.sentence_x[row], normal_.units(), x[i]);
    }
    last.up.run(kernels, block.codes, count, block.outputs, block.codes);
    kernels.multiply(last.down.matrix(), block.codes, count, block.outputs);
    kernels.add_and_normalise(normal_.pooling(), block.outputs, count, x, block.codes);
    add_to_scores(output_, block, slots, count);
  });
}

void SentenceStage::prepare(Block& block, const Slots& words) const {
  Slots all;
  for (const Slot slot : words) {
    Block::Sentence& sentence = block.sentences[block.sentence_of[slot]];
    if (std::exchange(sentence.is_scanned, true)) continue;
    for (Slot other = sentence.begin; other < sentence.end; ++other) all.add_if(true, other);
  }
  window_.compute_units(block, all);
  const Slot* fetched = all.begin();
  for (const Slot* first = all.begin(); first != all.end();) {
    const Slot* end = first;
    while (end != all.end() && size_t(end - first) < kWordsInGroup) {
      end += block.sentences[block.sentence_of[*end]].end - *end;
    }
    // This group and the next, whose last sentence may well double its length.
    const Slot* wanted = end + std::min<size_t>(2 * kWordsInGroup, all.end() - end);
    for (; fetched != wanted; ++fetched) rows_.prefetch_row(block.records[*fetched]);
    scan_sentences(block, first, end - first);
    first = end;
  }
}

void SentenceStage::read(Block& block, const Slot* slots, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* units = block.sentence_units[block.sentence_rows[slots[i]]];
    copy_lanes(block.embedding(slots[i]), embedding_units_,
               copy_lanes(units, read_width(), block.codes[i]));
  }
}

// Runs whole sentences up to the last block's scans, into the next free rows of the block.
void SentenceStage::scan_sentences(Block& block, const Slot* slots, size_t count) const {
  const Kernels& kernels = block.kernels;
  const size_t first = block.sentence_row_count, states = scanned_.units(), units = normal_.units();
  for (size_t i = 0; i < count; ++i) {
    block.sentence_rows[slots[i]] = static_cast<uint16_t>(first + i);
    rows_.expand(kernels, block.records[slots[i]], 0, 2 * states, block.scan_sums[i]);
    rows_.expand(kernels, block.records[slots[i]], 2 * states, units, block.sentence_x[first + i]);
    copy_lanes(block.window_units[slots[i]], window_.units(),
               block.sentence_units[first + i] + states);
  }
  scan(scanned_, block, slots, count);
  for (size_t at = 0; at < blocks_.size(); ++at) {
    for (size_t done = 0; done < count; done += kScratchRows) {
      const size_t part = std::min(kScratchRows, count - done), row = first + done;
      const Rows<uint8_t> read = block.sentence_units.from(row);
      if (at) blocks_[at - 1].up.run(kernels, read, part, block.outputs, block.codes);
      kernels.multiply((at ? blocks_[at - 1].down : input_).matrix(),
                       at ? block.codes.from(0) : read, part, block.outputs);
      const Rows<uint8_t> normal{read.data + states, read.stride};
      kernels.add_and_normalise(blocks_[at].normal.pooling(), block.outputs, part,
                                block.sentence_x.from(row), normal);
      kernels.multiply(blocks_[at].gates.matrix(), normal, part, block.scan_sums.from(done));
    }
    scan(blocks_[at].scanned, block, slots, count);
  }
  block.sentence_row_count += count;
}

void SentenceStage::scan(const Activation& scanned, Block& block, const Slot* slots,
                         size_t count) const {
  for (size_t i = 0, length; i < count; i += length) {
    length = block.sentences[block.sentence_of[slots[i]]].end - slots[i];
    block.kernels.scan(scanned.pooling(), block.scan_sums.from(i), length,
                       block.sentence_units.from(block.sentence_row_count + i));
  }
}

}  // namespace hinshi
