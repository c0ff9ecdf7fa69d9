// The cells of a row of CoNLL-U, whose columns CoNLL-U Plus may choose and order freely.
#pragma once

#include "formats/formats.hpp"

namespace hinshi {

class ConlluRow {
 public:
  // The tag columns follow kFirstTag in the order of `Column`.
  enum Cell { kId, kForm, kLemma, kFirstTag, kRelation = 7, kMisc = 9, kCellCount };
  static constexpr size_t kAbsent = SIZE_MAX;
  static constexpr std::string_view kPlusComment = "# global.columns";

  static Cell cell_of(Column column) { return static_cast<Cell>(size_t{kFirstTag} + column); }

  explicit ConlluRow(const ConlluLayout& layout) : cells(layout.columns.size()) {
    const ConlluLayout standard;
    for (size_t cell = 0; cell < kCellCount; ++cell) {
      const auto found =
          std::find(layout.columns.begin(), layout.columns.end(), standard.columns[cell]);
      places_[cell] = found == layout.columns.end() ? kAbsent : found - layout.columns.begin();
    }
  }

  // Counted from 0, or kAbsent.
  size_t place(Cell cell) const { return places_[cell]; }

  // Empty for a gap, and for a column that the file lacks.
  std::string_view value(Cell cell) const {
    return place(cell) == kAbsent || cells[place(cell)] == "_" ? "" : cells[place(cell)];
  }

  // With no ID in front, a row may start with the word #.
  bool is_comment(std::string_view line) const {
    return line[0] == '#' && (place(kId) == 0 || line.find('\t') == line.npos);
  }

  // Returns the number of cells. Blank ones after the last column do not count.
  size_t split(std::string_view line) {
    const size_t width = cells.size();
    size_t count = 0, start = 0;
    for (size_t at = 0; at <= line.size(); ++at) {
      if (at < line.size() && line[at] != '\t') continue;
      const std::string_view cell = line.substr(start, at - start);
      if (count < width) cells[count] = cell;
      count += count < width || !trimmed(cell).empty();
      start = at + 1;
    }
    return count;
  }

  std::vector<std::string_view> cells;

 private:
  std::array<size_t, kCellCount> places_;
};

}  // namespace hinshi
