// The lemmas of a batch, indexed like its words, and packed into one buffer. They may be set in any
// order.
#pragma once

#include <string_view>
#include <vector>

#include "core/padded_text.hpp"

namespace hinshi {

class LemmaList {
 public:
  // Removes all lemmas, and makes room for those of `word_count` words.
  void reset(size_t word_count) {
    slices_.resize(word_count);
    used_ = 0;
  }

  void set(size_t word, PaddedText lemma) { lemma.copy_to(room_for(word, lemma.size())); }
  void set(size_t word, std::string_view lemma) {
    lemma.copy(room_for(word, lemma.size()), lemma.size());
  }

  size_t size() const { return slices_.size(); }
  PaddedText operator[](size_t word) const {
    return PaddedText({bytes_.data() + slices_[word].start, slices_[word].size});
  }
  // The bytes of all lemmas, in the order in which they were set.
  std::string_view bytes() const { return {bytes_.data(), used_}; }

 private:
  static constexpr size_t kMinBufferBytes = 256;

  struct Slice {
    size_t start;
    size_t size;
  };

  char* room_for(size_t word, size_t size) {
    const size_t start = used_;
    used_ += size;
    if (used_ + PaddedText::kReadAhead > bytes_.size()) bytes_.resize(2 * used_ + kMinBufferBytes);
    slices_[word] = {start, size};
    return &bytes_[start];
  }

  std::vector<Slice> slices_;
  std::vector<char> bytes_;
  size_t used_ = 0;
};

}  // namespace hinshi
