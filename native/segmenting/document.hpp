// The segmenter's result: the sentences, tokens and words of a text. As in Universal Dependencies,
// one token may hold several words: "don't" is "do" and "n't".
#pragma once

#include <cstdint>
#include <vector>

#include "core/sentences.hpp"

namespace hinshi {

// Byte offsets into the text.
struct Span {
  size_t start;
  size_t end;
};

struct Document {
  Sentences sentences;
  // For each word, its bytes in the text. A word that is not a substring of the text, such as "de"
  // in "du", has the span of its whole token.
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
