// What has been looked up for a word under the tags that it got lately. It lies in the word's
// record.
#pragma once

#include <array>

#include "tagging/settled_analyses.hpp"

namespace hinshi {

class Readings {
 public:
  explicit Readings(Key word_key) : word_key_(word_key) { pairs_.fill(kNoPair); }

  Analysis settled_analysis(Pair pair, const SettledAnalyses& table) {
    for (size_t at = 0; at < kPairs; ++at) {
      if (pairs_[at] == pair) return analyses_[at];
    }
    // The earliest pairs stay, since they are likely to be the word's commonest.
    const size_t at = std::find(pairs_.begin(), pairs_.end() - 1, kNoPair) - pairs_.begin();
    pairs_[at] = pair;
    analyses_[at] = table.find(word_key_, pair);
    return analyses_[at];
  }

 private:
  static constexpr size_t kPairs = 3;

  Key word_key_;
  std::array<Pair, kPairs> pairs_;
  std::array<Analysis, kPairs> analyses_{};
};

}  // namespace hinshi
