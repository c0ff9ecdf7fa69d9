// Words whose lemma depends on their neighbours: 's is "have" in "It's been", and "be" in "It's
// big". A linear model scores each of their lemmas. training/lemmas/neighbours.py learns it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/sentences.hpp"
#include "lemmas/filtered_index.hpp"
#include "lemmas/orthography.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// What the model sees of an analysis.
struct NeighbourTag {
  NeighbourTag(const std::string& upos, const std::string& xpos, const std::string& feats);

  Key coarse, fine;
  bool is_passed_over;  // Adverbs and particles come between an auxiliary and its verb.
};

// A word in its sentence, which has the words in [first, end).
struct Occurrence {
  const Sentences& words;
  const Analysis* analyses;  // numbered as the words are
  size_t first, word, end;
};

using NeighbourFeatures = std::array<Key, 9>;

// For both training and tagging. `tags` has an item for each analysis.
NeighbourFeatures neighbour_features(const Occurrence& at, const std::vector<NeighbourTag>& tags,
                                     const Orthography& orthography);

class AmbiguousWords {
 public:
  AmbiguousWords(const Tensors& tensors, const TagSet& tags);

  static bool stored_in(const Tensors& tensors) { return tensors.has("lemmas.ambiguous.keys"); }

  // The number of the word with this key, or KeyIndex::kAbsent.
  uint32_t find(Key key) const { return words_.find(key); }
  const std::string& lemma(uint32_t number, const Occurrence& at) const;

 private:
  Orthography orthography_;
  FilteredIndex words_;
  Array<uint32_t> starts_;  // Word n has the lemmas from starts_[n] up to starts_[n + 1].
  std::vector<std::string> lemmas_;
  Array<int16_t> biases_;  // for each lemma
  KeyIndex features_;      // each joined with a lemma's number
  Array<int16_t> weights_;
  std::vector<NeighbourTag> tags_;
};

}  // namespace hinshi
