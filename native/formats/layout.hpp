// The variations that a tagged file may have within its format. hinshi.formats.layout detects them.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace hinshi {

using StringSet = std::set<std::string, std::less<>>;

struct ConlluLayout {
  std::vector<std::string> columns = {"ID",    "FORM", "LEMMA",  "UPOS", "XPOS",
                                      "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"};
  bool is_plus = false;  // Whether a comment names the columns.
};

struct InlineLayout {
  char separator = '/';
  // Text after a separator is part of the word, as in "and/or" and "24/7", if it is empty or starts
  // with one of these characters, unless it is one of `tags`.
  std::string wordlike_starts;
  StringSet tags;
  bool word_a_line = false;  // Each word is on a line of its own.
  StringSet full_stops;      // If so, these words end a sentence.
};

struct VerticalLayout {
  // What separates the columns. Both are false if there is only one column.
  bool tabbed = true;
  bool spaced = false;
  size_t width = 1;  // The number of columns.
  // The values of the second column. They show where a word with spaces in it ends.
  StringSet tags;
  // Whether some cells, or all cells, are in double quotes, as a spreadsheet writes them.
  bool quotes_some = false;
  bool quotes_all = false;
  std::string header;
  StringSet titles;  // The lines above the header, or above the first row.
  // The words, the XML elements and the blank lines that end a sentence.
  StringSet full_stops;
  StringSet elements = {"s"};
  bool blank_lines_end = true;
};

// Only the part for the input's format is used.
struct Layout {
  ConlluLayout conllu;
  InlineLayout items;
  VerticalLayout vertical;
};

}  // namespace hinshi
