// A table that lets most words skip the head. For most words the pair of tags implies the features:
// an English NNS is Number=Plur. Such an analysis is "settled". training/export/settled.py builds
// the table. Models of formats 1 and 2 have none.
#pragma once

#include "core/key_index.hpp"
#include "tagging/pair_set.hpp"
#include "tagging/words/attributes.hpp"

namespace hinshi {

// Takes the place of an analysis where the head must decide.
constexpr Analysis kUndecided = UINT16_MAX;

class SettledAnalyses {
 public:
  SettledAnalyses(const Tensors& tensors, const PairSet& pairs, size_t analysis_count);

  // These two keys are part of the model format. Letter case is ignored. All numbers have the same
  // kLower attribute, so the shape is added, to tell 1999 from 3.5.
  static Key word_key(const Attributes& word) {
    return Hash(word[kLower]).add(word[kHasDigit] ? word[kShape] : kNoKey).finish();
  }
  static Key entry_key(Key word_key, Pair pair) { return Hash(word_key).add(pair).finish(); }

  // Returns the settled analysis, or kUndecided.
  Analysis find(Key word_key, Pair pair) const;

 private:
  const PairSet& pairs_;
  KeyIndex entries_;
  Array<Analysis> analyses_;  // One for each entry.
  Array<Analysis> defaults_;  // One for each pair. It applies to the words without an entry.
};

}  // namespace hinshi
