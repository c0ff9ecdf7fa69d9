// Tags rows of an Arrow column, from its buffers to new ones.
#pragma once

#include <optional>

#include "formats/arrow_tokens.hpp"
#include "formats/converter.hpp"

namespace hinshi::arrow {

// A column of texts, or of lists of words.
struct InputRows {
  // In bytes. It keeps a row's result within Arrow's 32-bit offsets.
  static constexpr size_t kLongestRow = 256'000'000;

  StringsView strings;
  std::optional<ArrayView> lists;
  size_t first_string = 0;  // The list offset of strings[0].

  const ArrayView& rows() const { return lists ? *lists : strings.items; }
  ArrayView::Range words(size_t row) const {
    return lists.value().range(row, first_string, strings.items.size());
  }

  // The end of a run of rows that is worth one call, or `begin` if that row is too long.
  size_t cut(size_t begin) const;
};

struct TagLists {
  Items rows;
  Strings tags;
};

// Both take the rows in [begin, end). A null word gets a null, and is no context for the others.
TagLists tags_of(const Engine& engine, const InputRows& source, size_t begin, size_t end,
                 Column tagset);
TokenLists tokens_of(const Pipeline& pipeline, const InputRows& source, size_t begin, size_t end,
                     bool sentence_per_line);

// A row for each sentence in a block of a file.
struct SentenceRows {
  Strings texts;
  TokenLists tokens;
};
SentenceRows sentences_of(const Converter& converter, std::string_view input);

}  // namespace hinshi::arrow
