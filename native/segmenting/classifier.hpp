// The yes-or-no questions that segmenting raises. Weights answer them in use, and the treebank in
// training, so both see the same features. Features are part of the file format.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/hash.hpp"

namespace hinshi {

enum class Question : uint8_t { kJoin, kLineEnd, kSentenceEnd, kKeepStop, kExpand };

// Log-odds that an answer is yes, where training has taught nothing. It takes a few examples to
// overturn what is usual, and many to overturn what is nearly certain.
enum Prior { kHardlyEver = -6, kSeldom = -2, kEven = 0, kUsually = 2, kNearlyAlways = 6 };

inline Prior usually(bool yes) { return yes ? kUsually : kSeldom; }

class Features {
 public:
  static constexpr size_t kMost = 48;

  // The answer is yes where the log-odds exceed `margin`.
  Features(Question question, Prior prior, int margin = 0)
      : question_(question), prior_(prior), margin_(margin) {}

  // Models find a feature's weights by its number, so a new feature takes a new one.
  template <size_t kNumber, class... Values>
  void add(Values... values) {
    static_assert(kNumber < kMost);
    Hash hash(kNumber << 8 | size_t(question_));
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
  std::array<Key, kMost> keys_{};
};

// Up to eight small values as one, which is hashed in a single step.
template <class... Values>
uint64_t pack(Values... values) {
  static_assert(sizeof...(values) <= 8);
  uint64_t packed = 0;
  ((packed = packed << 8 | static_cast<uint8_t>(values)), ...);
  return packed;
}

// How many of the rising `steps` the value has reached.
template <class... Steps>
int bucket(size_t value, Steps... steps) {
  return (int(value >= size_t(steps)) + ...);
}

class Classifier {
 public:
  // `place` is the first byte of what follows the gap, or of the token, that is in question.
  virtual bool decide(const Features& features, const char* place) const = 0;

 protected:
  ~Classifier() = default;
};

}  // namespace hinshi
