// The segmenter makes its harder decisions by asking a classifier yes-or-no questions.
//
// When tagging, the model's weights give the answers. In training, the treebank gives them, and the
// features are recorded. So both use the same code, and the features are part of the model format.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/hash.hpp"

namespace hinshi {

enum class Question : uint8_t {
  kJoin,         // Do these two pieces belong to one token?
  kLineEnd,      // Did the writer intend this line break, or is it just wrapping?
  kSentenceEnd,  // Does a sentence end here?
  kKeepPeriod,   // Does this abbreviation keep its period?
  kExpand,       // Does this token stand for several words?
};

// The log odds of a yes before training. The learned weights are added to it. A few examples can
// overturn kUsually, but it takes many to overturn kNearlyAlways.
enum Prior { kHardlyEver = -6, kSeldom = -2, kEven = 0, kUsually = 2, kNearlyAlways = 6 };

// A weak prior for the given answer.
inline Prior usually(bool yes) { return yes ? kUsually : kSeldom; }

// One instance of a question: its prior, and the keys of its features.
class Features {
 public:
  static constexpr size_t kMaxCount = 48;

  // The answer is yes if the log odds exceed `margin`.
  Features(Question question, Prior prior, int margin = 0)
      : question_(question), prior_(prior), margin_(margin) {}

  // Sets feature number kNumber to a combination of values. Models find a feature's weights by its
  // number, so a new feature needs a new number, and an existing feature must never change.
  template <size_t kNumber, class... Values>
  void add(Values... values) {
    static_assert(kNumber < kMaxCount);
    Hash hash((kNumber << 8) | size_t(question_));
    (hash.add(static_cast<uint64_t>(values)), ...);
    keys_[kNumber] = hash.finish();
    size_ = std::max(size_, kNumber + 1);
  }

  Question question() const { return question_; }
  Prior prior() const { return prior_; }
  int margin() const { return margin_; }
  const Key* begin() const { return keys_.data(); }
  const Key* end() const { return begin() + size_; }

 private:
  Question question_;
  Prior prior_;
  int margin_;
  size_t size_ = 0;
  std::array<Key, kMaxCount> keys_{};
};

// Packs up to eight one-byte values into one number, which is faster to hash than each separately.
template <class... Values>
uint64_t pack(Values... values) {
  static_assert(sizeof...(values) <= 8);
  uint64_t packed = 0;
  ((packed = (packed << 8) | static_cast<uint8_t>(values)), ...);
  return packed;
}

// Returns how many of the ascending thresholds the value reaches: `bucket(5, 2, 4, 8)` is 2.
template <class... Thresholds>
int bucket(size_t value, Thresholds... thresholds) {
  return (int(value >= size_t(thresholds)) + ...);
}

class Classifier {
 public:
  // `position` points into the text: at the start of the token in question, or of what follows the
  // gap in question. Training uses it to find the right answer.
  virtual bool decide(const Features& features, const char* position) const = 0;

 protected:
  ~Classifier() = default;
};

}  // namespace hinshi
