#include "tagging/stages/word_stage.hpp"

#include "tagging/stages/ranking.hpp"

namespace hinshi {

WordStage::WordStage(const StageInputs& from)
    : pairs_(from.pairs),
      sparse_(from.tensors.has("word.sparse.templates")
                  ? std::make_optional<SparseFeatures>(from, from.radius_of("word"))
                  : std::nullopt),
      rows_(from.tensors, "word", from.embedding, from.radius_of("word"), pairs_.score_count(),
            from.score_gain, from.layout) {
  if (!from.tensors.has("word.gate.query.weights")) return;
  require(from.embedding.has_layers() && sees_one_word(),
          "an exit gate needs one word's embedding");
  gate_.emplace(from);
}

void WordStage::write_records(const NewWords& words, Block& block) const {
  rows_.compute(words, block);
  if (sparse_) sparse_->write_records(words, block);
  rows_.store(words, block);
  if (!sees_one_word()) return;
  for (size_t i = 0; i < words.count; ++i)
    rows_.sum(block.kernels, &words.records[i], block.sums[i]);
  if (gate_) gate_->write_keys(words, block);
  for (size_t i = 0; i < words.count; ++i) {
    const Ranking best = rank(block.kernels, pairs_, block.sums[i]);
    RecordHeader header = RecordHeader::of(words.records[i]);
    header.pair = sure_pair(pairs_, best, 0, header.constraint);
    header.margin = static_cast<uint16_t>(best.margin);
    if (gate_) gate_->write_query(block.kernels, block.outputs[i], best, words.records[i], header);
    std::memcpy(words.records[i], &header, sizeof header);
  }
}

void WordStage::add_scores(Block& block, const Slots& words) const {
  sum_rows(block, words);
  if (sparse_) sparse_->add_scores(block);
}

void WordStage::recall(Block& block, int32_t margin, Slots& in_doubt) const {
  if (gate_) {
    const size_t first = kGateRadius;
    block.kernels.match_keys(kGateRows, &block.records[first], block.size - 2 * first,
                             &block.gate_matches[first]);
  }
  for (const Slot slot : block.words) {
    const RecordHeader header = block.header(slot);
    const int32_t own = header.margin + ExitGate::added_margin(header, block.gate_matches[slot]);
    block.pairs[slot] = header.pair;
    block.last_stages[slot] = 0;
    in_doubt.add_if((own < margin) | (header.pair == kNoPair), slot);
  }
  sum_rows(block, in_doubt);
}

void WordStage::score_recalled(Block& block, int32_t certain_margin) const {
  Slots recalled, scored;
  for (const Slot slot : block.words) recalled.add_if(block.last_stages[slot] == 0, slot);
  for (const Slot slot : recalled) {
    const RecordHeader header = block.header(slot);
    const int32_t margin = header.margin + ExitGate::added_margin(header, block.gate_matches[slot]);
    const Pair pair = block.pairs[slot];
    block.rankings[slot] = {pairs_.class_of(pair, kUpos), pairs_.class_of(pair, kXpos), margin};
    scored.add_if(margin <= certain_margin, slot);
  }
  sum_rows(block, scored);
  for (const Slot slot : scored) {
    const int32_t added = block.rankings[slot].margin - block.header(slot).margin;
    for (const Column column : {kUpos, kXpos})
      block.scores[slot][pairs_.score_place(block.pairs[slot], column)] += added;
  }
}

void WordStage::sum_rows(Block& block, const Slots& words) const {
  for (const Slot* slot = words.begin(); slot != words.end(); ++slot) {
    rows_.sum(block, slot, words.end(), block.scores[*slot]);
  }
}

}  // namespace hinshi
