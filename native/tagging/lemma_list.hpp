// The lemmas of a batch, numbered as its words are. They may be set in any order.
#pragma once

#include <string_view>
#include <vector>

#include "core/padded_text.hpp"

namespace hinshi {

class LemmaList {
 public:
  // Forgets all lemmas.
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
  // All of them, end to end.
  std::string_view bytes() const { return {bytes_.data(), used_}; }

 private:
  struct Slice {
    size_t start, size;
  };

  char* room_for(size_t word, size_t size) {
    const size_t start = used_;
    used_ += size;
    if (used_ + PaddedText::kReadAhead > bytes_.size()) bytes_.resize(2 * used_ + 256);
    slices_[word] = {start, size};
    return &bytes_[start];
  }

  std::vector<Slice> slices_;
  std::vector<char> bytes_;
  size_t used_ = 0;
};

}  // namespace hinshi
