#include "tagging/stages/word_stage.hpp"

#include "tagging/stages/ranking.hpp"

namespace hinshi {

WordStage::WordStage(const NetworkParts& parts)
    : pairs_(parts.pairs),
      sparse_(parts.tensors.has("word.sparse.templates")
                  ? std::make_optional<SparseFeatures>(parts, parts.radius_of("word"))
                  : std::nullopt),
      rows_(parts.tensors, "word", parts.embedding, parts.radius_of("word"), pairs_.score_count(),
            parts.score_gain, parts.layout) {
  if (!parts.tensors.has("word.gate.query.weights")) return;
  require(parts.embedding.has_layers() && sees_one_word(),
          "an exit gate needs one word's embedding");
  gate_.emplace(parts);
}

void WordStage::write_records(const NewWords& words, WordBlock& block) const {
  rows_.compute(words, block);
  if (sparse_) sparse_->write_records(words, block);
  rows_.store(words, block);
  if (!sees_one_word()) return;
  // Run the stage now, and cache its result in the header.
  for (size_t i = 0; i < words.count; ++i) {
    rows_.sum(block.kernels, &words.records[i], block.sums[i]);
  }
  if (gate_) gate_->write_keys(words, block);
  for (size_t i = 0; i < words.count; ++i) {
    const Ranking best = rank(block.kernels, pairs_, block.sums[i]);
    RecordHeader header = RecordHeader::of(words.records[i]);
    header.pair = pair_if_certain(pairs_, best, /*margin=*/0, header.constraint);
    header.margin = static_cast<uint16_t>(best.margin);
    if (gate_) gate_->write_query(block.kernels, block.outputs[i], best, words.records[i], header);
    std::memcpy(words.records[i], &header, sizeof header);
  }
}

void WordStage::add_scores(WordBlock& block, const SlotList& words) const {
  sum_rows(block, words);
  if (sparse_) sparse_->add_scores(block);
}

void WordStage::use_cached_results(WordBlock& block, int32_t margin, SlotList& undecided) const {
  if (gate_) {
    const size_t first = kGateRadius;
    block.kernels.match_keys(kGateRows, &block.records[first], block.size - 2 * first,
                             &block.gate_matches[first]);
  }
  for (const Slot slot : block.words) {
    const RecordHeader header = block.header(slot);
    const int32_t word_margin =
        header.margin + ExitGate::added_margin(header, block.gate_matches[slot]);
    block.pairs[slot] = header.pair;
    block.last_stages[slot] = 0;
    // `|` has no branch to mispredict.
    undecided.add_if((word_margin < margin) | (header.pair == kNoPair), slot);
  }
  sum_rows(block, undecided);
}

void WordStage::score_decided_words(WordBlock& block, int32_t max_margin) const {
  SlotList decided;
  SlotList scored;
  for (const Slot slot : block.words) decided.add_if(block.last_stages[slot] == 0, slot);
  for (const Slot slot : decided) {
    const RecordHeader header = block.header(slot);
    const int32_t margin = header.margin + ExitGate::added_margin(header, block.gate_matches[slot]);
    const Pair pair = block.pairs[slot];
    block.rankings[slot] = {pairs_.class_of(pair, kUpos), pairs_.class_of(pair, kXpos), margin};
    scored.add_if(margin <= max_margin, slot);
  }
  sum_rows(block, scored);
  // Add the exit gate's term to the winning classes, so that their probability reflects it.
  for (const Slot slot : scored) {
    const int32_t added = block.rankings[slot].margin - block.header(slot).margin;
    for (const Column column : {kUpos, kXpos}) {
      block.scores[slot][pairs_.score_index(block.pairs[slot], column)] += added;
    }
  }
}

void WordStage::sum_rows(WordBlock& block, const SlotList& words) const {
  for (const Slot* slot = words.begin(); slot != words.end(); ++slot) {
    rows_.sum(block, slot, words.end(), block.scores[*slot]);
  }
}

}  // namespace hinshi
