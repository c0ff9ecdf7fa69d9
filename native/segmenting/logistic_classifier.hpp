// Answers the segmenter's questions by logistic regression.
#pragma once

#include "core/prefetch.hpp"
#include "core/tensors.hpp"
#include "segmenting/classifier.hpp"

namespace hinshi {

class LogisticClassifier final : public Classifier {
 public:
  explicit LogisticClassifier(const Tensors& tensors)
      : rows_(tensors.matrix<uint16_t>("text.weights", Tensors::kAnySize, kRowSize)) {
    const size_t rows = rows_.rows();
    const bool is_power_of_two = rows > 0 && (rows & (rows - 1)) == 0;
    require(is_power_of_two, "text.weights has the wrong shape");
  }

  bool decide(const Features& features, const char*) const override {
    const size_t mask = rows_.rows() - 1;
    int score = features.prior() * kScale;
    for (const Key key : features) {
      const uint16_t* row = rows_.begin() + kRowSize * (key & mask);
      const auto check = static_cast<uint16_t>(key >> 16);
      // Multiply rather than branch, since the CPU could not predict which entry matches.
      score += (row[0] == check) * int16_t(row[1]);
      score += (row[2] == check) * int16_t(row[3]);
    }
    return score > features.margin() * kScale;
  }

  void prefetch_table() const { prefetch(rows_.begin(), rows_.size() * sizeof(uint16_t)); }

 private:
  static constexpr int kScale = 1024;  // The weight for log odds of 1.
  static constexpr size_t kRowSize = 4;

  // A key's low bits choose a row. It has two entries: each is the high 16 bits of a key, and a
  // weight.
  Array<uint16_t> rows_;
};

}  // namespace hinshi
