// CSV and TSV, with a row for each word.
#include "formats/formats.hpp"

namespace hinshi {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@";

// Whether a spreadsheet would run the cell as a formula. hinshi.io.tables has the same rule.
bool is_formula(std::string_view cell) {
  if (kFormulaStarts.find(cell[0]) == cell.npos) return false;
  const bool is_number =
      (cell[0] == '-' || cell[0] == '+') && cell.find_first_not_of("0123456789.,", 1) == cell.npos;
  return !is_number && cell.find_first_not_of(kFormulaStarts) != cell.npos;
}

void put_cell(OptionalText text, char separator, Output& out) {
  if (!text) return;
  const size_t start = out.view().size();
  out.put(*text, Escape::kCell);
  const std::string_view written = out.view().substr(start);
  bool needs_quotes = false;
  // `|` has no branch, and this runs for every byte of every word.
  for (const char c : written) needs_quotes |= (c == separator) | (c == '"');
  if (!needs_quotes && !is_formula(written)) return;
  // Write the cell again. A leading apostrophe makes a spreadsheet treat it as text.
  const std::string cell = (is_formula(written) ? "'" : "") + std::string(written);
  out.truncate(start);
  if (needs_quotes) {
    out.put_quoted(cell);
  } else {
    out.put(cell);
  }
}

}  // namespace

std::string table_label(OptionalText tag, char separator) {
  Output label;
  put_cell(tag, separator, label);
  return std::string(label.view());
}

void write_table(const FileBlock& block, const Labels& labels, char separator,
                 std::string_view cells, std::optional<size_t> first_offset, Output& out) {
  const Sentences& words = block.words();
  BlockTokens tokens(block, first_offset.value_or(0));
  const auto put_text = [&](OptionalText text) { put_cell(text, separator, out); };
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    if (!first_offset) tokens.count_from_sentence(sentence);
    for (size_t word = words.begin(sentence); word < words.end(sentence); ++word) {
      out.put(cells);
      out.put_sentence_number(/*is_new_sentence=*/word == words.begin(sentence));
      for_each_field(tokens[word], [&](const char*, auto value) {
        out.put(separator);
        put_field(value, labels, put_text, out);
      });
      out.put('\n');
    }
  }
}

}  // namespace hinshi
