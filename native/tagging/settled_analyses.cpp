#include "tagging/settled_analyses.hpp"

namespace hinshi {

SettledAnalyses::SettledAnalyses(const Tensors& tensors, const PairSet& pairs,
                                 size_t analysis_count)
    : pairs_(pairs) {
  if (!tensors.has("settled.keys")) return;
  entries_ = KeyIndex(tensors, "settled.keys");
  analyses_ = tensors.vector<Analysis>("settled.analyses", entries_.size());
  defaults_ = tensors.vector<Analysis>("settled.defaults", pairs.size());
  const auto is_valid = [&](Analysis analysis) {
    return analysis < analysis_count || analysis == kUndecided;
  };
  require(std::all_of(analyses_.begin(), analyses_.end(), is_valid),
          "settled.analyses is out of range");
  require(std::all_of(defaults_.begin(), defaults_.end(), is_valid),
          "settled.defaults is out of range");
}

Analysis SettledAnalyses::find(Key word_key, Pair pair) const {
  if (pairs_.analyses(pair).size() == 1) return pairs_.first_analysis(pair);
  if (defaults_.size() == 0) return kUndecided;
  const uint32_t entry = entries_.find(entry_key(word_key, pair));
  const Analysis analysis = entry == KeyIndex::kAbsent ? defaults_[pair] : analyses_[entry];
  // After a hash collision, the analysis may belong to another pair.
  const bool is_settled = analysis != kUndecided && pairs_.of(analysis) == pair;
  return is_settled ? analysis : kUndecided;
}

}  // namespace hinshi
