// How far a word's neighbours bear out the tags that a glance at the word alone gives it: the
// word's query times their keys, which is added to the glance's lead.
#pragma once

#include <algorithm>

#include "tagging/layers.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// What a record needs beside its query's weights.
struct QueryScale {
  // A query's weights are in this fraction of a score's unit.
  static constexpr int32_t kFraction = 16;
  static constexpr int32_t kMostSupport = 8000;  // leaves room in a 16-bit score

  // `match` is the weights times the keys' codes.
  int32_t support(int32_t match) const {
    return std::clamp((match * multiplier + constant) / kFraction, -kMostSupport, kMostSupport);
  }

  int32_t multiplier, constant;
};

class Support {
 public:
  Support(const Tensors& tensors, size_t values, const TagSet& tags, float score_gain);

  // Finishes `query`, an output of `queries`, for the glance's best tags, and stores it.
  QueryScale store_query(const Kernels& kernels, float* query, Ranking best, int8_t* weights) const;

  const Layer keys;
  const Dense queries;  // with a last output for the constant term

 private:
  Array<float> query_of_tag_;
  size_t upos_count_;
  float gain_;
  std::array<float, kSupportWidth> weight_gains_;
  std::array<int16_t, kSupportWidth> code_of_zero_;
};

}  // namespace hinshi
