// Reads a block of a file in one format, tags it, and writes it in another. Python splits the input
// into blocks, and may convert several at once.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pool.hpp"
#include "formats/conllu_tails.hpp"
#include "formats/reader.hpp"
#include "pipeline/pipeline.hpp"

namespace hinshi {

// One record of a table or a JSON file: a text or a list of words, and the output that goes before
// and after its tokens. If the output is a table, `before` starts every row.
struct InputRecord {
  std::string before;
  std::string after;
  std::optional<std::string> text;
  std::optional<Sentences> words;
};

// Every method is safe to call from many threads at once. Input is UTF-8 with line feeds.
class Converter {
 public:
  struct Options {
    Format from;
    Format to;
    Column column;  // The tag to write, in a format that has room for only one.
    bool sentence_per_line;
    Layout layout;
  };

  // The pipeline must outlive the converter.
  Converter(const Pipeline& pipeline, const Options& options);

  // Finds the end of the input's first block. Returns {0, 0} if it needs more input. The output
  // does not depend on where the input is split.
  Segmenter::Split find_split(std::string_view input) const;

  const Pipeline& pipeline() const { return pipeline_; }

  // Reads a block, and computes every field of its tokens. Throws FormatError.
  void tag_tokens(std::string_view input, FileBlock& block) const;
  // Converts a block. `before` starts each row of a table, and each object of JSON Lines. `offset`
  // is the number of characters of raw text before this block. Throws FormatError.
  void convert(std::string_view input, Output& out, std::string_view before = {},
               size_t offset = 0) const;
  // Converts a record. Returns false if it is left out, because it has no words and the output
  // format cannot represent that.
  bool convert(const InputRecord& record, Output& out) const;

 private:
  void read(std::string_view input, FileBlock& block) const;
  void tag_for(FileBlock& block, Format target) const;
  void write(const FileBlock& block, std::string_view before, std::optional<size_t> offset,
             Output& out) const;

  const Pipeline& pipeline_;
  Options options_;
  Labels labels_;
  std::optional<ConlluTails> tails_;
  // Blocks are reused, since allocating fresh memory for each would cost more than writing it.
  mutable Pool<FileBlock> blocks_;
};

}  // namespace hinshi
