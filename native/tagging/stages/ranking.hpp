// Decides whether a word's scores are clear enough for it to skip the later stages.
#pragma once

#include "tagging/block.hpp"
#include "tagging/lexicon.hpp"

namespace hinshi {

inline Ranking rank(const Kernels& kernels, const PairSet& pairs, const int16_t* scores) {
  return kernels.rank(scores, pairs.class_count(kUpos), pairs.class_count(kXpos));
}

// Returns the pair of the best classes if they lead by `margin`, and otherwise kNoPair. The result
// is also kNoPair if those classes are not a pair, or if the lexicon might forbid them.
inline Pair pair_if_certain(const PairSet& pairs, Ranking ranking, int32_t margin,
                            uint32_t constraint) {
  // The CPU could not predict a branch here. kNoPair has all its bits set, so `|` selects it.
  const bool is_unsure = (ranking.margin < margin) | (constraint != Lexicon::kUnconstrained);
  return pairs.of(ranking.upos, ranking.xpos) | (kNoPair * is_unsure);
}

// Ranks the word's classes, and sets its pair if that is certain. Returns whether it is.
inline bool try_decide(WordBlock& block, const PairSet& pairs, Slot slot, int32_t margin) {
  block.rankings[slot] = rank(block.kernels, pairs, block.scores[slot]);
  block.pairs[slot] =
      pair_if_certain(pairs, block.rankings[slot], margin, block.header(slot).constraint);
  return block.pairs[slot] != kNoPair;
}

}  // namespace hinshi
