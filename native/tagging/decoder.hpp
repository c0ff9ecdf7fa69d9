// From a word's two sets of scores to a pair of tags, and to how likely each pair is.
#pragma once

#include "tagging/block.hpp"
#include "tagging/lexicon.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

class Decoder {
 public:
  Decoder(const Network& network, const Lexicon& lexicon);

  Pair best_pair(Block& block, Slot slot) const {
    if (block.pairs[slot] != kNoPair) return block.pairs[slot];
    return search(block.scores[slot], lexicon_.allowed[block.head(slot).constraint]);
  }

  // The probability of `best`. That of every pair goes to `distribution`, if given, which must
  // hold zeros.
  float confidence(Block& block, Slot slot, Pair best, std::vector<Likely>* distribution);

 private:
  int32_t score_of(const int16_t* scores, Pair pair) const {
    return scores[places_[pair][kUpos]] + scores[places_[pair][kXpos]];
  }
  Pair search(const int16_t* scores, const std::vector<Pair>& allowed) const;

  const Network& network_;
  const Lexicon& lexicon_;
  std::vector<std::array<uint16_t, 2>> places_;  // of each pair's two scores
  std::vector<std::vector<Pair>> pairs_of_upos_;
  std::vector<uint16_t> rivals_;
};

}  // namespace hinshi
