// Chooses the reader for a format whose text is already tokenized. Training uses these readers too.
#pragma once

#include "formats/formats.hpp"

namespace hinshi {

enum class Format { kText, kTokens, kConllu, kInline, kVertical, kJsonl, kCsv, kTsv };

// Returns the length of the complete sentences at the start of the input.
inline size_t sentences_end(Format format, const Layout& layout, std::string_view input) {
  switch (format) {
    case Format::kConllu:
      return conllu_end(input);
    case Format::kVertical:
      return vertical_end(input, layout.vertical);
    case Format::kInline:
      return inline_end(input, layout.items);
    default:
      return complete_lines(input).size();
  }
}

// Fills the block from complete sentences. Throws FormatError.
inline void read_sentences(Format format, const Layout& layout, std::string_view input,
                           FileBlock& block) {
  switch (format) {
    case Format::kTokens:
      return read_tokens(input, block);
    case Format::kInline:
      return read_inline(input, layout.items, block);
    case Format::kConllu:
      return read_conllu(input, layout.conllu, block);
    case Format::kVertical:
      return read_vertical(input, layout.vertical, block);
    default:
      throw std::invalid_argument("raw text is segmented, and tables are converted as records");
  }
}

}  // namespace hinshi
