// The analysis of a word whose pair of tags leaves no real choice, so that the head need not run.
// training/export/settled.py builds the table. A model may lack it.
#pragma once

#include "core/key_index.hpp"
#include "tagging/pair_set.hpp"
#include "tagging/words/attributes.hpp"

namespace hinshi {

// Stands for the analysis of a word that the head must decide on.
constexpr Analysis kOpen = UINT16_MAX;

class SettledAnalyses {
 public:
  SettledAnalyses(const Tensors& tensors, const PairSet& pairs, size_t analysis_count);

  // These two are part of the file format. Letter case is ignored, and a number counts by its
  // shape, which tells 1999 from 3.5.
  static Key word_key(const Attributes& word) {
    return Hash(word[kLower]).add(word[kHasDigit] ? word[kShape] : kNoKey).finish();
  }
  static Key entry_key(Key word_key, Pair pair) { return Hash(word_key).add(pair).finish(); }

  Analysis find(Key word_key, Pair pair) const;

 private:
  const PairSet& pairs_;
  KeyIndex entries_;
  Array<Analysis> analyses_;  // of each entry
  Array<Analysis> defaults_;  // for each pair: that of the words without an entry
};

}  // namespace hinshi
