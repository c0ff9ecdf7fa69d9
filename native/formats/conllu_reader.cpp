// Reads CoNLL-U, CoNLL-U Plus and CoNLL-X.
#include "formats/conllu_rows.hpp"

namespace hinshi {
namespace {

// Removes and returns the number at the start, or SIZE_MAX if there is none.
size_t take_number(std::string_view& text) {
  size_t number = SIZE_MAX;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

class Reader {
 public:
  Reader(const ConlluLayout& layout, FileBlock& block)
      : layout_(layout), block_(block), row_(layout) {}

  void read(std::string_view input) {
    for (size_t number = 0; !input.empty(); ++number) {
      const std::string_view line = take(input, '\n');
      if (trimmed(line).empty()) {
        end_sentence();
      } else if (!row_.is_comment(line)) {
        add_row(line, number);
      } else if (starts_with(line, ConlluRow::kPlusComment)) {
        check_columns(line, number);
      }
    }
    end_sentence();
  }

 private:
  struct Range {
    std::string_view form;
    size_t first, end, line;
    bool space_after;
  };

  void check_columns(std::string_view comment, size_t number) const {
    take(comment, '=');
    std::vector<std::string> named;
    for (std::string_view item; !(item = take_item(comment)).empty();) named.emplace_back(item);
    if (named != layout_.columns) {
      throw FormatError(number, "the columns change here; split the file at this line");
    }
  }

  void split(std::string_view line, size_t number) {
    if (const size_t count = row_.split(line); count != row_.cells.size()) {
      const bool spaced = row_.cells[0].find(' ') != line.npos;
      throw FormatError(number, "expected " + std::to_string(row_.cells.size()) +
                                    " tab-separated columns, found " + std::to_string(count) +
                                    (spaced ? " (are they separated by spaces?)" : ""));
    }
    if (form().empty())
      throw FormatError(number, "the word" + in_column(ConlluRow::kForm) + " is empty");
  }

  std::string_view form() const { return row_.cells.at(row_.place(ConlluRow::kForm)); }

  std::string in_column(ConlluRow::Cell cell) const {
    return " in column " + std::to_string(row_.place(cell) + 1);
  }

  void add_row(std::string_view line, size_t number) {
    split(line, number);
    const size_t expected = block_.open_words() + 1, word = block_.words().word_count();
    const bool space_after = row_.value(ConlluRow::kMisc).find("SpaceAfter=No") == line.npos;
    if (row_.place(ConlluRow::kId) == ConlluRow::kAbsent) return add_word(line, space_after);
    const std::string_view id_cell = row_.cells[row_.place(ConlluRow::kId)];
    std::string_view rest = id_cell;
    const size_t id = take_number(rest);
    if (id == expected && rest.empty()) return add_word(line, space_after);
    if (id == expected - 1 && starts_with(rest, ".")) return;  // An empty node.
    if (id == expected && word >= range_.end && starts_with(rest, "-")) {
      rest.remove_prefix(1);
      const size_t last = take_number(rest);
      if (rest.empty() && last > id && last < UINT32_MAX) {
        range_ = {form(), word, word + last - id + 1, number, space_after};
        return;
      }
    }
    throw FormatError(number, "expected ID " + std::to_string(expected) +
                                  in_column(ConlluRow::kId) + ", found '" +
                                  std::string(id_cell.substr(0, 40)) + "'" +
                                  (id == 1 ? " (is a blank line missing above it?)" : ""));
  }

  void add_word(std::string_view line, bool space_after) {
    const size_t word = block_.words().word_count();
    block_.add_word(form(), space_after && word >= range_.end);
    block_.rows.push_back(line);
    block_.given.push_back(
        {row_.value(ConlluRow::cell_of(kUpos)), row_.value(ConlluRow::cell_of(kXpos))});
    block_.given_lemmas.add_word(row_.value(ConlluRow::kLemma));
    if (word + 1 == range_.end) end_range();
  }

  // The words are in the text now. Unless they spell their token, it takes their place.
  void end_range() {
    auto& spans = block_.document.spans;
    if (block_.slice(range_.first, range_.end) != range_.form) {
      const size_t start = spans[range_.first].start;
      block_.text.replace(start, std::string::npos, range_.form);
      std::fill(spans.begin() + range_.first, spans.end(), Span{start, block_.text.size()});
    }
    auto& continues = block_.document.continues_token;
    std::fill(continues.begin() + range_.first + 1, continues.end(), true);
    if (range_.space_after) block_.text += ' ';
  }

  void end_sentence() {
    if (block_.words().word_count() < range_.end) {
      throw FormatError(range_.line, "this range runs past the last word of its sentence");
    }
    if (block_.open_words()) block_.end_sentence();
  }

  const ConlluLayout& layout_;
  FileBlock& block_;
  ConlluRow row_;
  Range range_ = {};
};

}  // namespace

size_t conllu_end(std::string_view input) {
  return last_sentence_end(input, [](std::string_view line) { return line.empty(); });
}

void read_conllu(std::string_view input, const ConlluLayout& layout, FileBlock& block) {
  Reader(layout, block).read(input);
}

}  // namespace hinshi
