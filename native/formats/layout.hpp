// How one file writes what its format leaves open. hinshi.formats.layout finds that out.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace hinshi {

using Names = std::set<std::string, std::less<>>;

struct ConlluLayout {
  std::vector<std::string> columns = {"ID",    "FORM", "LEMMA",  "UPOS", "XPOS",
                                      "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"};
  bool is_plus = false;  // Whether a comment names the columns.
};

struct InlineLayout {
  char separator = '/';
  // What follows a separator is part of the word if it is empty or starts with one of these
  // characters, as in "and/or" and "24/7", unless it is among `tags`.
  std::string wordlike_starts;
  Names tags;
  bool word_a_line = false;
  Names full_stops;  // With a word a line, those that end a sentence.
};

struct VerticalLayout {
  bool tabbed = true, spaced = false;  // What separates the columns; neither if there is only one.
  size_t width = 1;
  Names tags;  // The second column's values. One ends a word that holds spaces.
  bool quotes_some = false, quotes_all = false;  // As a spreadsheet does.
  std::string header;
  Names titles;  // The lines above the header, or above the first row.
  // What ends a sentence.
  Names full_stops, elements = {"s"};
  bool blank_lines_end = true;
};

// Only the part for the input's format is used.
struct Layout {
  ConlluLayout conllu;
  InlineLayout items;
  VerticalLayout vertical;
};

}  // namespace hinshi
