// Whether a word's scores are clear enough for it to leave the cascade.
#pragma once

#include "tagging/block.hpp"
#include "tagging/lexicon.hpp"

namespace hinshi {

inline Ranking rank(const Kernels& kernels, const PairSet& pairs, const int16_t* scores) {
  return kernels.rank(scores, pairs.class_count(kUpos), pairs.class_count(kXpos));
}

// The best classes if they have the `margin`, and otherwise kNoPair. A margin says nothing where
// they are no pair, or where the lexicon may forbid them.
inline Pair sure_pair(const PairSet& pairs, Ranking ranking, int32_t margin, uint32_t constraint) {
  // Arithmetic in place of a branch, which the CPU could not predict.
  const bool is_unsure = (ranking.margin < margin) | (constraint != Lexicon::kUnconstrained);
  return pairs.of(ranking.upos, ranking.xpos) | kNoPair * is_unsure;
}

// Returns whether the word has its pair.
inline bool settle(Block& block, const PairSet& pairs, Slot slot, int32_t margin) {
  block.rankings[slot] = rank(block.kernels, pairs, block.scores[slot]);
  block.pairs[slot] = sure_pair(pairs, block.rankings[slot], margin, block.header(slot).constraint);
  return block.pairs[slot] != kNoPair;
}

}  // namespace hinshi
