// The vertical format: a word on each line, with its tags in further columns, and XML tags on lines
// of their own.
#include <utility>

#include "formats/formats.hpp"

namespace hinshi {
namespace {

constexpr std::pair<std::string_view, char> kEntities[] = {
    {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&amp;", '&'}};

struct VerticalLine {
  // kOpening is an opening XML tag or a comment, which belongs with the words after it.
  enum Kind { kWord, kOpening, kHeader, kOther };

  Kind kind;
  bool ends_sentence;
  std::string_view name = {};  // The word without its quotes, or the name of the XML element.
  bool is_quoted = false;
  const char* error = nullptr;
  std::string_view rest = {};  // The text after the word.
};

// Whether this can be the tag of a row whose columns are separated by spaces.
bool is_tag(std::string_view item, const VerticalLayout& layout) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  return layout.tags.count(item) ||
         (layout.spaced && std::none_of(item.begin(), item.end(), is_lower));
}

// Returns the word of a trimmed row that has no tabs, or nothing if it is unclear where the word
// ends. A word may contain spaces, so it ends before a known tag, or else where the number of
// columns says that it must.
OptionalText word_before_spaces(std::string_view row, const VerticalLayout& layout) {
  size_t count = 0;
  for (std::string_view rest = row; !take_item(rest).empty();) ++count;
  std::string_view rest = row;
  const std::string_view first = take_item(rest);
  if (count <= (layout.spaced ? layout.width : 1)) return first;
  OptionalText word_by_count;
  for (size_t index = 1; index < count; ++index) {
    const std::string_view word = row.substr(0, row.size() - rest.size());
    const std::string_view item = take_item(rest);
    if (layout.tags.count(item)) return word;
    const size_t column_count = 1 + count - index;
    if (column_count == layout.width && is_tag(item, layout)) word_by_count = word;
  }
  return layout.spaced ? word_by_count : row;
}

void remove_quotes(VerticalLine& line, const VerticalLayout& layout) {
  const std::string_view cell = line.name;
  if (!layout.quotes_some || cell.size() < 2 || cell[0] != '"' || cell.back() != '"') return;
  // A spreadsheet quotes only cells with these characters. Other quotes are part of the word.
  const bool needs_quotes = cell.find_first_of("\",;", 1) + 1 < cell.size();
  line.is_quoted = layout.quotes_all || needs_quotes;
  if (line.is_quoted) line.name = trimmed(cell.substr(1, cell.size() - 2));
}

VerticalLine word_line(std::string_view raw_line, const VerticalLayout& layout) {
  const std::string_view row = trimmed(raw_line);
  std::string_view cells = layout.tabbed ? raw_line : row;
  const bool has_tabs = !layout.spaced && cells.find('\t') != cells.npos;
  const OptionalText cell =
      has_tabs ? trimmed(take_until(cells, '\t')) : word_before_spaces(row, layout);
  VerticalLine line{VerticalLine::kWord, /*ends_sentence=*/false, cell.value_or("")};
  if (cell) line.rest = raw_line.substr(cell->data() + cell->size() - raw_line.data());
  remove_quotes(line, layout);
  if (!cell) {
    line.error = "too many columns (if words hold spaces, separate the columns by tabs)";
  } else if (line.name.empty()) {
    if (row.find_first_not_of("\" \t") == row.npos) {
      return {VerticalLine::kOther, layout.blank_lines_end};
    }
    line.error = "the word in column 1 is empty; are the columns shifted?";
  }
  if (starts_with(line.name, "-DOCSTART-")) return {VerticalLine::kOther, /*ends_sentence=*/true};
  line.ends_sentence = layout.full_stops.count(line.name);
  return line;
}

VerticalLine classify(std::string_view raw_line, const VerticalLayout& layout) {
  const std::string_view line = trimmed(raw_line);
  if (line.empty()) return {VerticalLine::kOther, layout.blank_lines_end};
  if (line == layout.header) return {VerticalLine::kHeader, /*ends_sentence=*/true};
  if (layout.titles.count(line)) return {VerticalLine::kOther, /*ends_sentence=*/true};
  if (const OptionalText name = element_name(line)) {
    std::string lower(*name);
    for (char& c : lower) {
      if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    }
    const bool is_closing = line[1] == '/';
    const bool ends_sentence = layout.elements.count(lower) > 0;
    return {is_closing ? VerticalLine::kOther : VerticalLine::kOpening, ends_sentence, *name};
  }
  if (starts_with(line, "# ") && line.find('\t') == line.npos) {
    std::string_view rest = line.substr(1);
    const bool is_comment = !is_tag(take_item(rest), layout);  // Otherwise "#" is the word.
    if (is_comment) return {VerticalLine::kOpening, /*ends_sentence=*/false};
  }
  return word_line(raw_line, layout);
}

// Returns the word with its XML entities and doubled quotes decoded.
std::string_view unescaped(const VerticalLine& line, std::string& buffer) {
  std::string_view word = line.name;
  if (!line.is_quoted && word.find('&') == word.npos) return word;
  buffer.clear();
  while (!word.empty()) {
    const auto entity =
        std::find_if(std::begin(kEntities), std::end(kEntities),
                     [&](const auto& known) { return starts_with(word, known.first); });
    if (entity != std::end(kEntities)) {
      buffer += entity->second;
      word.remove_prefix(entity->first.size());
    } else {
      const bool is_doubled_quote = line.is_quoted && starts_with(word, "\"\"");
      buffer += word[0];
      word.remove_prefix(is_doubled_quote ? 2 : 1);
    }
  }
  return buffer;
}

// Copies a row, and pads it with empty cells, so that the next cell comes after the file's last
// column.
void put_row(std::string_view row, const VerticalLayout& layout, Output& out) {
  while (is_ascii_space(row.back()) && !(layout.tabbed && row.back() == '\t')) row.remove_suffix(1);
  out.put(row);
  if (!layout.tabbed) return;
  for (size_t tabs = std::count(row.begin(), row.end(), '\t'); tabs + 1 < layout.width; ++tabs) {
    out.put('\t');
  }
}

// Writes a lemma, escaped in the same way as its word was.
void put_lemma(std::string_view lemma, const VerticalLine& line, std::string_view form,
               Output& out) {
  if (!line.is_quoted) return out.put(lemma, line.name == form ? Escape::kCell : Escape::kXml);
  Output cell;
  cell.put(lemma, Escape::kCell);
  out.put_quoted(cell.view());
}

}  // namespace

// The input is never split between an opening tag and the words that follow it.
size_t vertical_end(std::string_view input, const VerticalLayout& layout) {
  input = complete_lines(input);
  size_t end = 0;
  bool in_sentence = false;
  bool has_opening = false;
  for (std::string_view rest = input; !rest.empty();) {
    const VerticalLine line = classify(take_until(rest, '\n'), layout);
    if (line.kind == VerticalLine::kWord) {
      in_sentence = true;
      has_opening = false;
    }
    if (line.kind == VerticalLine::kOpening) has_opening = true;
    if (line.ends_sentence) in_sentence = false;
    if (!in_sentence && !has_opening) end = input.size() - rest.size();
  }
  return end;
}

void read_vertical(std::string_view input, const VerticalLayout& layout, FileBlock& block) {
  std::string buffer;
  size_t assigned_markup = 0;
  for (size_t line_number = 0; !input.empty(); ++line_number) {
    const std::string_view raw_line = take_until(input, '\n');
    const VerticalLine line = classify(raw_line, layout);
    if (line.error) throw FormatError(line_number, line.error);
    if (line.kind == VerticalLine::kWord) {
      block.add_word(unescaped(line, buffer));
      block.rows.push_back(line.rest);
      while (assigned_markup < block.markup.size()) {
        block.markup[assigned_markup++].sentence = block.words().size();
      }
    } else if (line.name == "g") {  // The glue tag, <g/>, means that there was no space here.
      if (block.pending_word_count()) block.text.resize(block.document.spans.back().end);
    } else if (line.kind == VerticalLine::kOpening && trimmed(raw_line) != "<s>" &&
               trimmed(raw_line) != "<sentence>") {
      block.markup.push_back({SIZE_MAX, raw_line});  // The next word assigns its sentence.
    }
    if (line.ends_sentence && block.pending_word_count()) block.end_sentence();
  }
  if (block.pending_word_count()) block.end_sentence();
}

std::vector<std::string> vertical_cells(std::string_view rest, const VerticalLayout& layout) {
  const bool is_tabbed = !layout.spaced && rest.find('\t') != rest.npos;
  if (is_tabbed) take_until(rest, '\t');
  std::vector<std::string> cells;
  std::string buffer;
  while (!trimmed(rest).empty()) {
    const std::string_view text = is_tabbed ? trimmed(take_until(rest, '\t')) : take_item(rest);
    VerticalLine cell{VerticalLine::kWord, /*ends_sentence=*/false, text};
    remove_quotes(cell, layout);
    cells.emplace_back(unescaped(cell, buffer));
  }
  return cells;
}

std::string vertical_label(OptionalText tag) {
  Output label;
  label.put(tag.value_or(""), Escape::kXml);
  return std::string(label.view());
}

void write_vertical(const FileBlock& block, const Labels& labels, Column column, Output& out) {
  const Sentences& words = block.words();
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    if (words.begin(sentence) == words.end(sentence)) continue;
    out.put("<s>\n");
    for (size_t word = words.begin(sentence); word < words.end(sentence); ++word) {
      out.put(words.word(word), Escape::kXml);
      out.put('\t');
      out.put(labels[block.tag(word, column)]);
      if (const OptionalText lemma = block.lemma(word)) {
        out.put('\t');
        out.put(*lemma, Escape::kXml);
      }
      out.put('\n');
    }
    out.put("</s>\n");
  }
}

void rewrite_vertical(std::string_view input, const VerticalLayout& layout, const FileBlock& block,
                      const Labels& labels, Column column, bool has_lemmas, Output& out) {
  const char separator = layout.spaced ? ' ' : '\t';
  size_t word = 0;
  while (!input.empty()) {
    const std::string_view row = take_until(input, '\n');
    const VerticalLine line = classify(row, layout);
    if (line.kind == VerticalLine::kHeader) {
      put_row(row, layout, out);
      out.put(separator);
      out.put(kColumnNames[column]);
      if (has_lemmas) {
        out.put(separator);
        out.put("lemma");
      }
    } else if (line.kind == VerticalLine::kWord) {
      put_row(row, layout, out);
      out.put(separator);
      out.put(labels[block.tag(word, column)]);
      if (has_lemmas) {
        out.put(separator);
        put_lemma(*block.lemma(word), line, block.words().word(word), out);
      }
      ++word;
    } else {
      out.put(row);
    }
    out.put('\n');
  }
}

}  // namespace hinshi
