// A word on each line, between XML lines.
#include <utility>

#include "formats/formats.hpp"

namespace hinshi {
namespace {

constexpr std::pair<std::string_view, char> kEntities[] = {
    {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&amp;", '&'}};

struct Line {
  enum Kind { kWord, kOpening, kHeader, kOther } kind;
  bool ends_sentence;
  std::string_view name = {};  // The word, within any quotes, or the element's name.
  bool is_quoted = false;
  const char* fault = nullptr;
  std::string_view rest = {};  // What follows the word.
};

// Whether this can be the tag of a row whose columns are separated by spaces.
bool is_tag(std::string_view item, const VerticalLayout& layout) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  return layout.tags.count(item) ||
         (layout.spaced && std::none_of(item.begin(), item.end(), is_lower));
}

// The first cell of a trimmed row with no tabs to go by, or nothing if its end cannot be told.
OptionalText word_before_spaces(std::string_view row, const VerticalLayout& layout) {
  size_t count = 0;
  for (std::string_view rest = row; !take_item(rest).empty();) ++count;
  std::string_view rest = row;
  const std::string_view first = take_item(rest);
  if (count <= (layout.spaced ? layout.width : 1)) return first;
  OptionalText by_count;
  for (size_t at = 1; at < count; ++at) {
    const std::string_view word = row.substr(0, row.size() - rest.size()), item = take_item(rest);
    if (layout.tags.count(item)) return word;
    if (count - at + 1 == layout.width && is_tag(item, layout)) by_count = word;
  }
  return layout.spaced ? by_count : row;
}

void remove_quotes(Line& line, const VerticalLayout& layout) {
  const std::string_view cell = line.name;
  if (!layout.quotes_some || cell.size() < 2 || cell[0] != '"' || cell.back() != '"') return;
  line.is_quoted = layout.quotes_all || cell.find_first_of("\",;", 1) + 1 < cell.size();
  if (line.is_quoted) line.name = trimmed(cell.substr(1, cell.size() - 2));
}

Line word_line(std::string_view whole, const VerticalLayout& layout) {
  const std::string_view row = trimmed(whole);
  std::string_view cells = layout.tabbed ? whole : row;
  const OptionalText cell = !layout.spaced && cells.find('\t') != cells.npos
                                ? trimmed(take(cells, '\t'))
                                : word_before_spaces(row, layout);
  Line line{Line::kWord, false, cell.value_or("")};
  if (cell) line.rest = whole.substr(cell->data() + cell->size() - whole.data());
  remove_quotes(line, layout);
  if (!cell) {
    line.fault = "too many columns (if words hold spaces, separate the columns by tabs)";
  } else if (line.name.empty()) {
    if (row.find_first_not_of("\" \t") == row.npos) return {Line::kOther, layout.blank_lines_end};
    line.fault = "the word in column 1 is empty; are the columns shifted?";
  }
  if (starts_with(line.name, "-DOCSTART-")) return {Line::kOther, true};
  line.ends_sentence = layout.full_stops.count(line.name);
  return line;
}

Line classify(std::string_view whole, const VerticalLayout& layout) {
  const std::string_view line = trimmed(whole);
  if (line.empty()) return {Line::kOther, layout.blank_lines_end};
  if (line == layout.header) return {Line::kHeader, true};
  if (layout.titles.count(line)) return {Line::kOther, true};
  if (const OptionalText name = element_name(line)) {
    std::string lower(*name);
    for (char& c : lower) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
    return {line[1] == '/' ? Line::kOther : Line::kOpening, layout.elements.count(lower) > 0,
            *name};
  }
  if (starts_with(line, "# ") && line.find('\t') == line.npos) {
    std::string_view rest = line.substr(1);
    if (!is_tag(take_item(rest), layout)) return {Line::kOpening, false};  // A comment.
  }
  return word_line(whole, layout);
}

std::string_view unescaped(const Line& line, std::string& buffer) {
  std::string_view word = line.name;
  if (!line.is_quoted && word.find('&') == word.npos) return word;
  buffer.clear();
  while (!word.empty()) {
    const auto entity = std::find_if(std::begin(kEntities), std::end(kEntities),
                                     [&](const auto& e) { return starts_with(word, e.first); });
    const bool found = entity != std::end(kEntities);
    buffer += found ? entity->second : word[0];
    word.remove_prefix(found ? entity->first.size()
                             : 1 + (line.is_quoted && starts_with(word, "\"\"")));
  }
  return buffer;
}

// Copies a row, so that the next cell written lies after the file's last column.
void put_row(std::string_view row, const VerticalLayout& layout, Output& out) {
  while (is_blank(row.back()) && !(layout.tabbed && row.back() == '\t')) row.remove_suffix(1);
  out.put(row);
  if (!layout.tabbed) return;
  for (size_t tabs = std::count(row.begin(), row.end(), '\t'); tabs + 1 < layout.width; ++tabs) {
    out.put('\t');
  }
}

// A lemma is escaped in the way that its word is.
void put_lemma(std::string_view lemma, const Line& line, std::string_view form, Output& out) {
  if (!line.is_quoted) return out.put(lemma, line.name == form ? Escape::kCell : Escape::kXml);
  Output cell;
  cell.put(lemma, Escape::kCell);
  out.put_quoted(cell.view());
}

}  // namespace

// An opening tag belongs with the words that follow it.
size_t vertical_end(std::string_view input, const VerticalLayout& layout) {
  input = whole_lines(input);
  size_t end = 0;
  bool in_sentence = false, opened = false;
  for (std::string_view rest = input; !rest.empty();) {
    const Line line = classify(take(rest, '\n'), layout);
    in_sentence = (in_sentence || line.kind == Line::kWord) && !line.ends_sentence;
    opened = (opened || line.kind == Line::kOpening) && line.kind != Line::kWord;
    if (!in_sentence && !opened) end = input.size() - rest.size();
  }
  return end;
}

void read_vertical(std::string_view input, const VerticalLayout& layout, FileBlock& block) {
  std::string buffer;
  size_t placed_markup = 0;
  for (size_t number = 0; !input.empty(); ++number) {
    const std::string_view whole = take(input, '\n');
    const Line line = classify(whole, layout);
    if (line.fault) throw FormatError(number, line.fault);
    if (line.kind == Line::kWord) {
      block.add_word(unescaped(line, buffer));
      block.rows.push_back(line.rest);
      while (placed_markup < block.markup.size()) {
        block.markup[placed_markup++].sentence = block.words().size();
      }
    } else if (line.name == "g") {  // Glue: there was no space here.
      if (block.open_words()) block.text.resize(block.document.spans.back().end);
    } else if (line.kind == Line::kOpening && trimmed(whole) != "<s>" &&
               trimmed(whole) != "<sentence>") {
      block.markup.push_back({SIZE_MAX, whole});
    }
    if (line.ends_sentence && block.open_words()) block.end_sentence();
  }
  if (block.open_words()) block.end_sentence();
}

std::vector<std::string> vertical_cells(std::string_view rest, const VerticalLayout& layout) {
  const bool is_tabbed = !layout.spaced && rest.find('\t') != rest.npos;
  if (is_tabbed) take(rest, '\t');
  std::vector<std::string> cells;
  std::string buffer;
  while (!trimmed(rest).empty()) {
    Line cell{Line::kWord, false, is_tabbed ? trimmed(take(rest, '\t')) : take_item(rest)};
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
  for (size_t word = 0; !input.empty(); out.put('\n')) {
    const std::string_view row = take(input, '\n');
    const Line line = classify(row, layout);
    if (line.kind != Line::kWord && line.kind != Line::kHeader) {
      out.put(row);
      continue;
    }
    const bool is_header = line.kind == Line::kHeader;
    put_row(row, layout, out);
    out.put(separator);
    out.put(is_header ? std::string_view(kColumnNames[column]) : labels[block.tag(word, column)]);
    if (has_lemmas) {
      out.put(separator);
      is_header ? out.put("lemma")
                : put_lemma(*block.lemma(word), line, block.words().word(word), out);
    }
    word += !is_header;
  }
}

}  // namespace hinshi
