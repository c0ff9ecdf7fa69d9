#include "lemmas/routes.hpp"

#include <algorithm>
#include <bitset>

#include "core/hash.hpp"

namespace hinshi {
namespace {

// A new analysis is compared with at most this many known ones, so that loading takes linear time.
constexpr size_t kMaxCompared = 1000;

// Each feature, such as Case=Gen, is hashed to a bit. A collision does little harm.
using FeatureBits = std::bitset<512>;

FeatureBits feature_bits(std::string_view feats) {
  FeatureBits bits;
  for (size_t start = 0, end = 0; start < feats.size(); start = end + 1) {
    end = std::min(feats.find('|', start), feats.size());
    bits.set(text_key(feats.substr(start, end - start)) % bits.size());
  }
  return bits;
}

// Adds routes for the analyses that adapting gave the model. Each copies the route of the known
// analysis with the same UPOS and XPOS and the most similar features, or else uses its UPOS's
// group.
void add_new_analyses(const TagSet& tags, std::vector<Route>& routes) {
  std::vector<FeatureBits> features;
  for (const std::string& feats : tags.names(kFeats)) features.push_back(feature_bits(feats));
  std::vector<std::vector<Analysis>> known(tags.size(kUpos));
  for (Analysis analysis = 0; analysis < routes.size(); ++analysis) {
    auto& relatives = known[tags.tag(analysis, kUpos)];
    if (relatives.size() < kMaxCompared) relatives.push_back(analysis);
  }
  for (auto analysis = static_cast<Analysis>(routes.size()); analysis < tags.analysis_count();
       ++analysis) {
    const auto& relatives = known[tags.tag(analysis, kUpos)];
    const uint32_t group = relatives.empty() ? kNoContext : routes[relatives[0]].group;
    Route route{{kNoContext, kNoContext, group}, group, group};
    size_t min_differences = SIZE_MAX;
    for (const Analysis other : relatives) {
      if (tags.tag(other, kXpos) != tags.tag(analysis, kXpos)) continue;
      const size_t differences =
          (features[tags.tag(other, kFeats)] ^ features[tags.tag(analysis, kFeats)]).count();
      if (differences < min_differences) {
        route = routes[other];
        min_differences = differences;
      }
    }
    routes.push_back(route);
  }
}

}  // namespace

std::vector<Route> read_routes(const Tensors& tensors, const TagSet& tags, size_t context_count) {
  // A row has an analysis's group, whether it uses the group's exceptions, and its class.
  const auto rows = tensors.matrix<uint32_t>("lemmas.pairs", Tensors::kAnySize, 3);
  // Before format 3, the first contexts were the analyses themselves.
  const bool has_own_words = !tensors.has("lemmas.lists.starts");
  std::vector<Route> routes;
  for (uint32_t analysis = 0; analysis < std::min(rows.rows(), tags.analysis_count()); ++analysis) {
    const uint32_t* row = rows.row(analysis);
    const uint32_t group = row[0];
    const bool shares_words = row[1] != 0;
    const uint32_t trees = row[2];
    require(group < context_count && trees < context_count, "lemmas.pairs is out of range");
    const uint32_t own_words = has_own_words ? analysis : kNoContext;
    const uint32_t class_words = trees == own_words || trees == group ? kNoContext : trees;
    const uint32_t group_words = shares_words ? group : kNoContext;
    routes.push_back({{own_words, class_words, group_words}, trees, group});
  }
  if (routes.size() < tags.analysis_count()) add_new_analyses(tags, routes);
  return routes;
}

}  // namespace hinshi
