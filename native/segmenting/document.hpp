// A text cut into sentences, tokens and words.
#pragma once

#include <cstdint>
#include <vector>

#include "core/sentences.hpp"

namespace hinshi {

// Byte offsets into the text.
struct Span {
  size_t start, end;
};

struct Document {
  Sentences sentences;
  // For each word, its slice of the text; its token's, where it is no slice ("de" in "du").
  std::vector<Span> spans;
  // For each word, whether it continues the multiword token of the word before ("n't").
  std::vector<uint8_t> continues_token;
  // For each sentence, whether a blank line comes before it.
  std::vector<uint8_t> starts_paragraph;

  void clear() {
    sentences.clear();
    spans.clear();
    continues_token.clear();
    starts_paragraph.clear();
  }
};

}  // namespace hinshi
