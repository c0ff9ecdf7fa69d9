// The UPOS and XPOS tags of a model, and the pairs of them that it may give.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/tensors.hpp"

namespace hinshi {

using Pair = uint16_t;

// A model trained without one of the columns has the single tag "_" there.
enum Column { kUpos = 0, kXpos = 1 };

class TagSet {
 public:
  static constexpr size_t kMostTags = 4096;
  static constexpr Pair kNoPair = UINT16_MAX;

  explicit TagSet(const Tensors& tensors)
      : names_{tensors.strings("tags.upos"), tensors.strings("tags.xpos")},
        pairs_(tensors.matrix<uint16_t>("tags.pairs", Tensors::kAnySize, 2)) {
    require(pair_count() > 0 && pair_count() < kNoPair, "tags.pairs has the wrong size");
    require(size(kUpos) <= kMostTags && size(kXpos) <= kMostTags, "there are too many tags");
    pair_of_.assign(size(kUpos) * size(kXpos), kNoPair);
    for (Pair pair = 0; pair < pair_count(); ++pair) {
      require(tag(pair, kUpos) < size(kUpos) && tag(pair, kXpos) < size(kXpos),
              "tags.pairs is out of range");
      pair_of_[tag(pair, kUpos) * size(kXpos) + tag(pair, kXpos)] = pair;
    }
  }

  size_t size(Column column) const { return names_[column].size(); }
  size_t pair_count() const { return pairs_.rows(); }
  const std::vector<std::string>& names(Column column) const { return names_[column]; }

  size_t tag(Pair pair, Column column) const { return pairs_.row(pair)[column]; }
  const std::string& name(Pair pair, Column column) const {
    return names_[column][tag(pair, column)];
  }
  Pair pair_of(size_t upos, size_t xpos) const { return pair_of_[upos * size(kXpos) + xpos]; }

 private:
  std::array<std::vector<std::string>, 2> names_;
  Array<uint16_t> pairs_;
  std::vector<Pair> pair_of_;
};

}  // namespace hinshi
