// The arguments and results of `Engine::tag`.
#pragma once

#include <vector>

#include "core/sentences.hpp"
#include "tagging/lemma_list.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// kFast replaces the sentence stage with the cheaper context stage.
enum class Effort { kAccurate, kFast };

// Each level includes those before it, and costs more.
enum class Detail { kTags, kConfidence, kDistribution };

// The engine gets lemmas through this interface, so that it does not depend on the lemmatizer.
class LemmaSource {
 public:
  // Appends the lemma of `word`, whose sentence is the words [begin, end). Returns true if the
  // lemma does not depend on the other words, and so may be cached.
  virtual bool append_lemma(const Sentences& words, const Analysis* analyses, size_t begin,
                            size_t word, size_t end, std::string& out) const = 0;

 protected:
  ~LemmaSource() = default;
};

struct TaggingRequest {
  // The finest column that the caller needs. Finer ones cost time, so their tags may be wrong.
  Column finest = kFeats;
  Detail detail = Detail::kTags;
  // Null if no lemmas are wanted. Lemmas are cached, so an engine must always get the same source.
  const LemmaSource* lemmas = nullptr;
};

struct ScoredAnalysis {
  Analysis analysis;
  float probability;
};

// Each vector has an item for each word, or is empty if the request's `Detail` does not include it.
struct TaggingResult {
  std::vector<Analysis> analyses;
  std::vector<float> confidence;  // The probability that the word's UPOS and XPOS are both right.
  std::vector<std::vector<ScoredAnalysis>> distribution;  // The analyses that are not negligible.
  // The index of the stage that decided. It comes with `distribution`.
  std::vector<uint8_t> stages;
  LemmaList lemmas;
};

}  // namespace hinshi
