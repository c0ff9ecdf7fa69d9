// What the engine is asked for, and what it gives for a batch.
#pragma once

#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

// A fast engine skips the sentence stage.
enum class Effort { kAccurate, kFast };

// Each level includes those before it, and costs more.
enum class Detail { kTags, kConfidence, kDistribution };

struct Request {
  // Finer columns cost time, so their tags are only right when they are asked for.
  Column finest = kFeats;
  Detail detail = Detail::kTags;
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
};

}  // namespace hinshi
