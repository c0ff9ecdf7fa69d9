// Lemmas that depend on the neighbouring words: 's is "have" in "It's been", but "be" in "It's
// big". A linear model scores each possible lemma of such a word. training/lemmas/neighbours.py
// learns it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/sentences.hpp"
#include "lemmas/filtered_index.hpp"
#include "lemmas/orthography.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// The features of a neighbour's analysis.
struct NeighbourTag {
  NeighbourTag(const std::string& upos, const std::string& xpos, const std::string& feats);

  Key coarse;
  Key fine;
  bool is_skipped;  // Adverbs and particles may come between an auxiliary and its verb.
};

// A word in its sentence, which is the words [first, end) of the batch.
struct Occurrence {
  const Sentences& words;
  const Analysis* analyses;  // Indexed like `words`.
  size_t first;
  size_t word;
  size_t end;
};

using NeighbourFeatures = std::array<Key, 9>;

// Training and tagging both use this. `tags` has an item for each analysis.
NeighbourFeatures neighbour_features(const Occurrence& occurrence,
                                     const std::vector<NeighbourTag>& tags,
                                     const Orthography& orthography);

class AmbiguousWords {
 public:
  AmbiguousWords(const Tensors& tensors, const TagSet& tags);

  static bool is_stored_in(const Tensors& tensors) { return tensors.has("lemmas.ambiguous.keys"); }

  // Returns the number of the word with this key, or KeyIndex::kAbsent.
  uint32_t find(Key key) const { return words_.find(key); }
  const std::string& lemma(uint32_t number, const Occurrence& occurrence) const;

 private:
  Orthography orthography_;
  FilteredIndex words_;
  Array<uint32_t> starts_;  // Word n has the lemmas from starts_[n] up to starts_[n + 1].
  std::vector<std::string> lemmas_;
  Array<int16_t> biases_;  // One for each lemma.
  KeyIndex features_;      // Keys of a lemma's number and a feature.
  Array<int16_t> weights_;
  std::vector<NeighbourTag> tags_;
};

}  // namespace hinshi
