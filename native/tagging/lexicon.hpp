// A user's words, each with the pairs of tags that it may get.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

using Pair = Analysis;
constexpr Pair kNoPair = UINT16_MAX;

struct Lexicon {
  static constexpr uint32_t kUnconstrained = 0;

  // A word's constraint is an index into `allowed`, whose first item lists every pair.
  std::unordered_map<std::string, uint32_t> constraints;
  std::vector<std::vector<Pair>> allowed;

  uint32_t constraint_of(std::string_view word) const {
    if (constraints.empty()) return kUnconstrained;
    const auto found = constraints.find(std::string(word));
    return found == constraints.end() ? kUnconstrained : found->second;
  }
};

}  // namespace hinshi
