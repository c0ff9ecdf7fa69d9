// Tags blocks of one format into another, from bytes to bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pool.hpp"
#include "formats/conllu_tails.hpp"
#include "formats/reader.hpp"
#include "pipeline/pipeline.hpp"

namespace hinshi {

// A text or a list of words, and the output that goes around theirs. In a table, `before` starts
// every row.
struct Record {
  std::string before, after;
  std::optional<std::string> text;
  std::optional<Sentences> words;
};

// Every method is safe to call from many threads at once. Input is UTF-8 with line feeds.
class Converter {
 public:
  struct Options {
    Format from, to;
    Column column;  // For the formats that have one tag.
    bool sentence_per_line;
    Layout layout;
  };

  // The pipeline must outlive the converter.
  Converter(const Pipeline& pipeline, const Options& options);

  // The first block of the input, or {0, 0} if more is needed. Output does not depend on the
  // cuts.
  Segmenter::Cut cut(std::string_view input) const;

  const Pipeline& pipeline() const { return pipeline_; }

  // Reads whole records, and gives their words every field of a token. Throws FormatError.
  void tag_tokens(std::string_view input, FileBlock& block) const;
  // Throws FormatError. `before` starts each row of a table, and each object of JSON Lines.
  // `offset` counts the characters of raw text before this block.
  void convert(std::string_view input, Output& out, std::string_view before = {},
               size_t offset = 0) const;
  // False if the record is left out, since it has no words and the output has no place for it.
  bool convert(const Record& record, Output& out) const;

 private:
  void read(std::string_view input, FileBlock& block) const;
  void annotate(FileBlock& block, Format target) const;
  void write(const FileBlock& block, std::string_view before, std::optional<size_t> offset,
             Output& out) const;

  const Pipeline& pipeline_;
  Options options_;
  Labels labels_;
  std::optional<ConlluTails> tails_;
  // Fresh memory for every block would cost more than writing it does.
  mutable Pool<FileBlock> blocks_;
};

}  // namespace hinshi
