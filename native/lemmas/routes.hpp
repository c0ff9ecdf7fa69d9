// Which of the lemmatiser's tables each analysis uses.
#pragma once

#include <vector>

#include "tagging/tag_set.hpp"

namespace hinshi {

// A context is a set of analyses with a table of words and trees of its own: one analysis, a class
// of those that inflect alike, or the group of all with one UPOS.
inline constexpr uint32_t kNoContext = UINT32_MAX;

struct Route {
  uint32_t words[3];  // the contexts to look a word up in, from the narrowest
  uint32_t trees;     // the context whose trees decide otherwise
  uint32_t group;

  // Names do not: the plural "Americans" says nothing about "Reynolds".
  bool shares_words() const { return words[2] != kNoContext; }
};

// A route for each analysis.
std::vector<Route> read_routes(const Tensors& tensors, const TagSet& tags, size_t context_count);

}  // namespace hinshi
