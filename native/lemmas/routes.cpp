#include "lemmas/routes.hpp"

#include <algorithm>
#include <bitset>

#include "core/hash.hpp"

namespace hinshi {
namespace {

// How many known analyses are compared with a new one, so that loading takes linear time.
constexpr size_t kMostCompared = 1000;

// A bit for each feature, such as Case=Gen. That two may share a bit does little harm.
using FeatureBits = std::bitset<512>;

FeatureBits feature_bits(std::string_view feats) {
  FeatureBits bits;
  for (size_t start = 0, end = 0; start < feats.size(); start = end + 1) {
    end = std::min(feats.find('|', start), feats.size());
    bits.set(text_key(feats.substr(start, end - start)) % bits.size());
  }
  return bits;
}

// An analysis that a model gained in adapting follows the known one with its UPOS and XPOS whose
// features differ least, or else the group of its UPOS.
void add_new_analyses(const TagSet& tags, std::vector<Route>& routes) {
  std::vector<FeatureBits> features;
  for (const std::string& feats : tags.names(kFeats)) features.push_back(feature_bits(feats));
  std::vector<std::vector<Analysis>> known(tags.size(kUpos));
  for (Analysis analysis = 0; analysis < routes.size(); ++analysis) {
    auto& relatives = known[tags.tag(analysis, kUpos)];
    if (relatives.size() < kMostCompared) relatives.push_back(analysis);
  }
  for (auto analysis = static_cast<Analysis>(routes.size()); analysis < tags.analysis_count();
       ++analysis) {
    const auto& relatives = known[tags.tag(analysis, kUpos)];
    const uint32_t group = relatives.empty() ? kNoContext : routes[relatives[0]].group;
    Route route{{kNoContext, kNoContext, group}, group, group};
    size_t least = SIZE_MAX;
    for (const Analysis other : relatives) {
      if (tags.tag(other, kXpos) != tags.tag(analysis, kXpos)) continue;
      const size_t differences =
          (features[tags.tag(other, kFeats)] ^ features[tags.tag(analysis, kFeats)]).count();
      if (differences < least) route = routes[other], least = differences;
    }
    routes.push_back(route);
  }
}

}  // namespace

std::vector<Route> read_routes(const Tensors& tensors, const TagSet& tags, size_t context_count) {
  // For each analysis: its group, whether it shares the group's words, and its class.
  const auto rows = tensors.matrix<uint32_t>("lemmas.pairs", Tensors::kAnySize, 3);
  // Before format 3, the first contexts were the analyses themselves.
  const bool has_own_words = !tensors.has("lemmas.lists.starts");
  std::vector<Route> routes;
  for (uint32_t analysis = 0; analysis < std::min(rows.rows(), tags.analysis_count()); ++analysis) {
    const uint32_t* row = rows.row(analysis);
    const uint32_t group = row[0], trees = row[2];
    require(group < context_count && trees < context_count, "lemmas.pairs is out of range");
    const uint32_t own_words = has_own_words ? analysis : kNoContext;
    const uint32_t class_words = trees == own_words || trees == group ? kNoContext : trees;
    routes.push_back({{own_words, class_words, row[1] ? group : kNoContext}, trees, group});
  }
  if (routes.size() < tags.analysis_count()) add_new_analyses(tags, routes);
  return routes;
}

}  // namespace hinshi
