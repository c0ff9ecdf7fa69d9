// Splits a row of CoNLL-U into cells. CoNLL-U Plus may have any columns, in any order.
#pragma once

#include "formats/formats.hpp"

namespace hinshi {

class ConlluRow {
 public:
  // The standard columns. UPOS, XPOS and FEATS start at kFirstTag, in the order of `Column`.
  enum Cell { kId, kForm, kLemma, kFirstTag, kRelation = 7, kMisc = 9, kCellCount };
  static constexpr size_t kAbsent = SIZE_MAX;
  static constexpr std::string_view kPlusComment = "# global.columns";

  static Cell cell_of(Column column) { return static_cast<Cell>(size_t{kFirstTag} + column); }

  explicit ConlluRow(const ConlluLayout& layout) : cells(layout.columns.size()) {
    const ConlluLayout standard;
    for (size_t cell = 0; cell < kCellCount; ++cell) {
      const auto found =
          std::find(layout.columns.begin(), layout.columns.end(), standard.columns[cell]);
      positions_[cell] = found == layout.columns.end() ? kAbsent : found - layout.columns.begin();
    }
  }

  // Returns the index of a standard column in this file, or kAbsent.
  size_t position(Cell cell) const { return positions_[cell]; }

  // Returns an empty string for "_", and for a column that the file lacks.
  std::string_view value(Cell cell) const {
    if (position(cell) == kAbsent) return "";
    const std::string_view text = cells[position(cell)];
    return text == "_" ? "" : text;
  }

  // If the first column is not the ID, a row may start with the word "#".
  bool is_comment(std::string_view line) const {
    return line[0] == '#' && (position(kId) == 0 || line.find('\t') == line.npos);
  }

  // Fills `cells`, and returns how many the line has. Blank cells after the last column do not
  // count.
  size_t split(std::string_view line) {
    const size_t width = cells.size();
    size_t count = 0;
    size_t start = 0;
    for (size_t index = 0; index <= line.size(); ++index) {
      if (index < line.size() && line[index] != '\t') continue;
      const std::string_view cell = line.substr(start, index - start);
      if (count < width) cells[count] = cell;
      if (count < width || !trimmed(cell).empty()) ++count;
      start = index + 1;
    }
    return count;
  }

  std::vector<std::string_view> cells;

 private:
  std::array<size_t, kCellCount> positions_;
};

}  // namespace hinshi
