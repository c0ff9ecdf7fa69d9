// The engine's input: a batch of tokenized sentences, with all words packed into one UTF-8 buffer.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/padded_text.hpp"

namespace hinshi {

class Sentences {
 public:
  // Reserves room for a typical sentence, so that a single short one needs no reallocation.
  Sentences() : bytes_(kInitialBytes) {
    word_starts_.reserve(kInitialWords);
    sentence_starts_.reserve(2);
    word_starts_.push_back(0);
    sentence_starts_.push_back(0);
  }

  void add_word(std::string_view word) { copy(word, room_for(word.size())); }
  void add_word(PaddedText word) { word.copy_to(room_for(word.size())); }

  // Makes a sentence, which may be empty, of the words added since the last one.
  void end_sentence() { sentence_starts_.push_back(word_count()); }

  void clear() {
    word_starts_.resize(1);
    sentence_starts_.resize(1);
  }

  // The number of sentences.
  size_t size() const { return sentence_starts_.size() - 1; }
  size_t word_count() const { return word_starts_.size() - 1; }

  // Words are numbered across the batch; a sentence has those in [begin, end).
  size_t begin(size_t sentence) const { return sentence_starts_[sentence]; }
  size_t end(size_t sentence) const { return sentence_starts_[sentence + 1]; }

  size_t sentence_of(size_t word) const {
    const auto next = std::upper_bound(sentence_starts_.begin(), sentence_starts_.end(), word);
    return next - sentence_starts_.begin() - 1;
  }

  PaddedText word(size_t index) const {
    const size_t start = word_starts_[index];
    return PaddedText({bytes_.data() + start, word_starts_[index + 1] - start});
  }
  // The bytes of all words, with nothing between them.
  std::string_view bytes() const { return {bytes_.data(), word_starts_.back()}; }

 private:
  static constexpr size_t kInitialBytes = 256;
  static constexpr size_t kInitialWords = 32;

  // Adds a word of `size` bytes, and returns where to write it.
  char* room_for(size_t size) {
    const size_t start = word_starts_.back();
    const size_t needed = start + size + PaddedText::kReadAhead;
    if (needed > bytes_.size()) bytes_.resize(2 * needed);
    word_starts_.push_back(start + size);
    return &bytes_[start];
  }

  // Copies a word with a fixed number of overlapping moves. This is faster than `memcpy`, which
  // branches on the length, because the CPU cannot predict the lengths of words.
  static void copy(std::string_view word, char* to) {
    const size_t size = word.size();
    const auto move = [&](size_t position, size_t bytes) {
      std::memcpy(to + position, word.data() + position, bytes);
    };
    if (size >= 4 && size <= 16) {
      const size_t middle = size / 8 * 4;
      for (const size_t position : {size_t{0}, middle, size - 4 - middle, size - 4}) {
        move(position, 4);
      }
    } else if (size >= 1 && size < 4) {
      for (const size_t position : {size_t{0}, size / 2, size - 1}) move(position, 1);
    } else if (size) {
      move(0, size);
    }
  }

  std::vector<char> bytes_;
  std::vector<size_t> word_starts_;
  std::vector<size_t> sentence_starts_;
};

}  // namespace hinshi
