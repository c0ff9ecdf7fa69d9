// What a model knows of single tokens: their habits, and the words that they stand for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/key_index.hpp"
#include "text/token.hpp"

namespace hinshi {

// The words of a multiword token.
struct Expansion {
  bool is_slices, is_certain;
  std::vector<std::string> lower, title, upper;
};

class Vocabulary {
 public:
  explicit Vocabulary(const Tensors& tensors);

  Word find(Key key) const {
    const uint32_t row = keys_.find(key);
    if (row == KeyIndex::kAbsent) return {};
    const uint16_t* cells = words_.begin() + 2 * size_t{row};
    return {uint8_t(cells[0] >> 8), uint8_t(cells[0]), cells[1]};
  }

  const Expansion& expansion(Word word) const { return expansions_[word.expansion - 1]; }

  // Where a clitic starts at the end of an unknown token ("Okafor's"), or else the token's size.
  size_t clitic_start(std::string_view token) const;

  // Whether a word may hold a space between letters (Vietnamese), or between digits ("1 500").
  bool spaces_letters() const { return inner_spaces_[0]; }
  bool spaces_digits() const { return inner_spaces_[1]; }

 private:
  KeyIndex keys_;
  Array<uint16_t> words_;
  std::vector<Expansion> expansions_;
  KeyIndex endings_;  // spelt backwards; each one's own endings are there too
  Array<uint8_t> clitic_lengths_;
  Array<uint8_t> inner_spaces_;
};

}  // namespace hinshi
