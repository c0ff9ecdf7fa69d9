// Maps each analysis to the tables and trees that the lemmatizer uses for it.
#pragma once

#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

// A "context" is a set of analyses with its own exceptions and affix trees. It may be one analysis,
// a "class" of analyses that inflect alike, or the "group" of all analyses with the same UPOS.
inline constexpr uint32_t kNoContext = UINT32_MAX;

struct Route {
  uint32_t words[3];  // The contexts to find exceptions in: the analysis, its class and its group.
  uint32_t trees;     // The context whose trees apply if there is no exception.
  uint32_t group;

  // Whether the group's exceptions apply. They do not for names: the plural "Americans" says
  // nothing about "Reynolds".
  bool shares_words() const { return words[2] != kNoContext; }
};

// Returns a route for each analysis.
std::vector<Route> read_routes(const Tensors& tensors, const TagSet& tags, size_t context_count);

}  // namespace hinshi
