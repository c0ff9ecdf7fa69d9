// What the engine is asked for, and what it gives for a batch.
#pragma once

#include <vector>

#include "core/sentences.hpp"
#include "tagging/lemma_list.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// A fast engine skips the sentence stage.
enum class Effort { kAccurate, kFast };

// Each level includes those before it, and costs more.
enum class Detail { kTags, kConfidence, kDistribution };

class LemmaSource {
 public:
  // Appends the lemma of a word among the words [begin, end), and says whether it is the same
  // among any others.
  virtual bool append_lemma(const Sentences& words, const Analysis* analyses, size_t begin,
                            size_t word, size_t end, std::string& out) const = 0;

 protected:
  ~LemmaSource() = default;
};

struct Request {
  // Finer columns cost time, so their tags are only right when they are asked for.
  Column finest = kFeats;
  Detail detail = Detail::kTags;
  // If lemmas are wanted. Records keep them, so an engine must always be given the same source.
  const LemmaSource* lemmas = nullptr;
};

struct Likely {
  Analysis analysis;
  float probability;
};

struct Tagging {
  std::vector<Analysis> analyses;  // one for each word
  std::vector<float> confidence;   // the probability that a word's UPOS and XPOS are right
  // For each word, the analyses that are not negligible.
  std::vector<std::vector<Likely>> distribution;
  std::vector<uint8_t> stages;  // with it, the place in the cascade of the stage that decided
  LemmaList lemmas;
};

}  // namespace hinshi
