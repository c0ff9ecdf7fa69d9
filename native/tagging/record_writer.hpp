// Computes the records of words: layer 1 and the linear rows, ahead of any context.
#pragma once

#include "tagging/lexicon.hpp"
#include "tagging/network.hpp"

namespace hinshi {

struct NewWord {
  std::string_view form;
  uint8_t* record;
};

class RecordWriter {
 public:
  RecordWriter(const Network& network, const Lexicon& lexicon, const Kernels& kernels);

  void write(const std::vector<NewWord>& words);
  void write_boundary(uint8_t* record);

 private:
  void look_up_values(size_t count);
  void finish(size_t count);
  void write_verdicts(size_t count);
  void mix_values(size_t count);
  void add_sparse_rows(const Attributes& attributes, float* linear_rows) const;
  void add_direct_rows(const Attributes& attributes, float* window_rows) const;
  void store(const WindowRows& layout, const float* rows, uint8_t* record) const;

  const Network& network_;
  const Lexicon& lexicon_;
  const Kernels& kernels_;
  std::array<Attributes, kScratchRows> attributes_;
  std::array<uint8_t*, kScratchRows> records_;
  std::vector<uint32_t> table_rows_;
  Scratch<float> values_, window_rows_, linear_rows_;
  Scratch<uint8_t> codes_, keys_;
  Scratch<int16_t> scores_;
};

}  // namespace hinshi
