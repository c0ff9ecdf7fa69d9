// Tags the rows of an Arrow column. It reads and writes Arrow's buffers directly, so that no Python
// object is made for each word.
#pragma once

#include <optional>

#include "formats/arrow_tokens.hpp"
#include "formats/converter.hpp"

namespace hinshi::arrow {

// A column of texts, or of lists of words.
struct InputRows {
  // This limit keeps the result for a row within Arrow's 32-bit offsets.
  static constexpr size_t kMaxRowBytes = 256'000'000;

  StringsView strings;
  std::optional<ArrayView> lists;
  size_t first_string = 0;  // The value of the list offset that refers to strings[0].

  const ArrayView& rows() const { return lists ? *lists : strings.items; }
  ArrayView::Range words(size_t row) const {
    return lists.value().range(row, first_string, strings.items.size());
  }

  // Returns the end of a batch of rows that starts at `begin`. It returns `begin` itself if that
  // row is too long.
  size_t find_split(size_t begin) const;
};

struct TagLists {
  OffsetsBuilder rows;
  StringsBuilder tags;
};

// These two tag the rows [begin, end). A null word gets a null, and its neighbours do not see it.
TagLists tags_of(const Engine& engine, const InputRows& source, size_t begin, size_t end,
                 Column tagset);
TokenLists tokens_of(const Pipeline& pipeline, const InputRows& source, size_t begin, size_t end,
                     bool sentence_per_line);

// The result for a block of a file, with a row for each sentence.
struct SentenceRows {
  StringsBuilder texts;
  TokenLists tokens;
};
SentenceRows sentences_of(const Converter& converter, std::string_view input);

}  // namespace hinshi::arrow
