// Answers the segmenter's questions by logistic regression.
#pragma once

#include "core/prefetch.hpp"
#include "core/tensors.hpp"
#include "segmenting/classifier.hpp"

namespace hinshi {

class LogisticClassifier final : public Classifier {
 public:
  explicit LogisticClassifier(const Tensors& tensors)
      : rows_(tensors.matrix<uint16_t>("text.weights", Tensors::kAnySize, 4)) {
    const size_t rows = rows_.rows();
    require(rows > 0 && (rows & (rows - 1)) == 0, "text.weights has the wrong shape");
  }

  bool decide(const Features& features, const char*) const override {
    const size_t mask = rows_.rows() - 1;
    int score = features.prior() * kScale;
    for (const Key key : features) {
      const uint16_t* row = rows_.begin() + 4 * (key & mask);
      const auto check = static_cast<uint16_t>(key >> 16);
      score += (row[0] == check) * int16_t(row[1]) + (row[2] == check) * int16_t(row[3]);
    }
    return score > features.margin() * kScale;
  }

  void prefetch_table() const { prefetch(rows_.begin(), rows_.size() * sizeof(uint16_t)); }

 private:
  static constexpr int kScale = 1024;

  // A key's low bits pick a row, which has room for two features: their high bits and weights.
  Array<uint16_t> rows_;
};

}  // namespace hinshi
