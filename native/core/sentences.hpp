// A batch of sentences, as UTF-8 words packed end to end.
#pragma once

#include <cstring>
#include <string_view>
#include <vector>

namespace hinshi {

class Sentences {
 public:
  // This many bytes may be read from the start of any word, however short it is.
  static constexpr size_t kReadAhead = 16;

  // Room for a sentence, so that a short one is not copied again and again as it grows.
  Sentences() : bytes_(256) {
    word_starts_.reserve(32);
    sentence_starts_.reserve(2);
    word_starts_.push_back(0);
    sentence_starts_.push_back(0);
  }

  void add_word(std::string_view word) {
    const size_t start = word_starts_.back(), end = start + word.size();
    if (end + kReadAhead > bytes_.size()) bytes_.resize(2 * (end + kReadAhead));
    if (!word.empty()) std::memcpy(&bytes_[start], word.data(), word.size());
    word_starts_.push_back(end);
  }

  // Makes a sentence, which may be empty, of the words added since the last one.
  void end_sentence() { sentence_starts_.push_back(word_count()); }

  void clear() {
    word_starts_.resize(1);
    sentence_starts_.resize(1);
  }

  size_t size() const { return sentence_starts_.size() - 1; }
  size_t word_count() const { return word_starts_.size() - 1; }

  // Words are numbered across the batch; a sentence has those in [begin, end).
  size_t begin(size_t sentence) const { return sentence_starts_[sentence]; }
  size_t end(size_t sentence) const { return sentence_starts_[sentence + 1]; }

  std::string_view word(size_t index) const {
    return {bytes_.data() + word_starts_[index], word_starts_[index + 1] - word_starts_[index]};
  }

 private:
  std::vector<char> bytes_;
  std::vector<size_t> word_starts_;
  std::vector<size_t> sentence_starts_;
};

}  // namespace hinshi
