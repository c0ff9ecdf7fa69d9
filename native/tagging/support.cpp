#include "tagging/support.hpp"

namespace hinshi {

Support::Support(const Tensors& tensors, size_t values, const TagSet& tags, float score_gain)
    : keys(tensors, "support.keys", values, {false, kSupportWidth, 1}),
      queries(tensors, "support.query", values, kSupportWidth + 1),
      query_of_tag_(tensors.matrix<float>("support.query_of_tag",
                                          tags.size(kUpos) + tags.size(kXpos), kSupportWidth + 1)),
      upos_count_(tags.size(kUpos)),
      gain_(score_gain * QueryScale::kFraction) {
  const Pooling coding = keys.activation.pooling();
  for (size_t at = 0; at < kSupportWidth; ++at) {
    require(coding.offset[at] >= 0 && coding.offset[at] <= kTopCode,
            "support.keys.offset is out of range");
    weight_gains_[at] = gain_ / coding.gain[at];
    code_of_zero_[at] = static_cast<int16_t>(coding.offset[at]);
  }
}

QueryScale Support::store_query(const Kernels& kernels, float* query, Ranking best,
                                int8_t* weights) const {
  const float* of_upos = query_of_tag_.row(best.upos);
  const float* of_xpos = query_of_tag_.row(upos_count_ + best.xpos);
  const auto finished = [&](size_t at) { return query[at] + of_upos[at] + of_xpos[at]; };
  for (size_t at = 0; at < kSupportWidth; ++at) query[at] = finished(at) * weight_gains_[at];
  const int32_t multiplier = kernels.quantise(query, kSupportWidth, weights);
  int32_t match_of_zeros = 0;
  for (size_t at = 0; at < kSupportWidth; ++at) match_of_zeros += weights[at] * code_of_zero_[at];
  // In this order, a NaN from a damaged model becomes a bound.
  const float constant = std::min(1e8f, std::max(-1e8f, finished(kSupportWidth) * gain_));
  return {multiplier, static_cast<int32_t>(constant) - match_of_zeros * multiplier};
}

}  // namespace hinshi
