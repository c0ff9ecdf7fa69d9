// What the engine gives for a batch.
#pragma once

#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

// Each level includes those before it, and costs more.
enum class Detail { kPairs, kConfidence, kDistribution };

struct Tagged {
  std::vector<Pair> pairs;          // one for each word
  std::vector<float> confidence;    // the probability that a word's pair is right
  std::vector<float> distribution;  // for each word, the probability of every pair
};

}  // namespace hinshi
