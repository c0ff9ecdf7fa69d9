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

class ConlluReader {
 public:
  ConlluReader(const ConlluLayout& layout, FileBlock& block)
      : layout_(layout), block_(block), row_(layout) {}

  void read(std::string_view input) {
    for (size_t line_number = 0; !input.empty(); ++line_number) {
      const std::string_view line = take_until(input, '\n');
      if (trimmed(line).empty()) {
        end_sentence();
      } else if (!row_.is_comment(line)) {
        add_row(line, line_number);
      } else if (starts_with(line, ConlluRow::kPlusComment)) {
        check_columns(line, line_number);
      }
    }
    end_sentence();
  }

 private:
  // A row such as "1-2", which covers the words [first, end) of the block.
  struct MultiwordToken {
    std::string_view form;
    size_t first;
    size_t end;
    size_t line;
    bool space_after;
  };

  void check_columns(std::string_view comment, size_t line_number) const {
    take_until(comment, '=');
    std::vector<std::string> named;
    for (auto name = take_item(comment); !name.empty(); name = take_item(comment)) {
      named.emplace_back(name);
    }
    if (named != layout_.columns) {
      throw FormatError(line_number, "the columns change here; split the file at this line");
    }
  }

  void split(std::string_view line, size_t line_number) {
    if (const size_t count = row_.split(line); count != row_.cells.size()) {
      const bool spaced = row_.cells[0].find(' ') != line.npos;
      throw FormatError(line_number, "expected " + std::to_string(row_.cells.size()) +
                                         " tab-separated columns, found " + std::to_string(count) +
                                         (spaced ? " (are they separated by spaces?)" : ""));
    }
    if (form().empty()) {
      throw FormatError(line_number, "the word" + in_column(ConlluRow::kForm) + " is empty");
    }
  }

  std::string_view form() const { return row_.cells.at(row_.position(ConlluRow::kForm)); }

  std::string in_column(ConlluRow::Cell cell) const {
    return " in column " + std::to_string(row_.position(cell) + 1);
  }

  void add_row(std::string_view line, size_t line_number) {
    split(line, line_number);
    const size_t expected = block_.pending_word_count() + 1;
    const size_t word = block_.words().word_count();
    const bool space_after = row_.value(ConlluRow::kMisc).find("SpaceAfter=No") == line.npos;
    if (row_.position(ConlluRow::kId) == ConlluRow::kAbsent) return add_word(line, space_after);
    const std::string_view id_cell = row_.cells[row_.position(ConlluRow::kId)];
    std::string_view rest = id_cell;
    const size_t id = take_number(rest);
    if (id == expected && rest.empty()) return add_word(line, space_after);
    const bool is_empty_node = id == expected - 1 && starts_with(rest, ".");
    if (is_empty_node) return;
    if (id == expected && word >= multiword_.end && starts_with(rest, "-")) {
      rest.remove_prefix(1);
      const size_t last = take_number(rest);
      if (rest.empty() && last > id && last < UINT32_MAX) {
        multiword_ = {form(), word, word + last - id + 1, line_number, space_after};
        return;
      }
    }
    constexpr size_t kMaxQuotedBytes = 40;
    std::string message = "expected ID " + std::to_string(expected) + in_column(ConlluRow::kId) +
                          ", found '" + std::string(id_cell.substr(0, kMaxQuotedBytes)) + "'";
    if (id == 1) message += " (is a blank line missing above it?)";
    throw FormatError(line_number, message);
  }

  void add_word(std::string_view line, bool space_after) {
    const size_t word = block_.words().word_count();
    block_.add_word(form(), space_after && word >= multiword_.end);
    block_.rows.push_back(line);
    block_.given.push_back(
        {row_.value(ConlluRow::cell_of(kUpos)), row_.value(ConlluRow::cell_of(kXpos))});
    block_.given_lemmas.add_word(row_.value(ConlluRow::kLemma));
    if (word + 1 == multiword_.end) end_multiword();
  }

  // The token's words have been appended to the text. If they do not spell the token, as "de" and
  // "le" do not spell "du", this replaces them with it.
  void end_multiword() {
    auto& spans = block_.document.spans;
    if (block_.slice(multiword_.first, multiword_.end) != multiword_.form) {
      const size_t start = spans[multiword_.first].start;
      block_.text.replace(start, std::string::npos, multiword_.form);
      std::fill(spans.begin() + multiword_.first, spans.end(), Span{start, block_.text.size()});
    }
    auto& continues = block_.document.continues_token;
    std::fill(continues.begin() + multiword_.first + 1, continues.end(), true);
    if (multiword_.space_after) block_.text += ' ';
  }

  void end_sentence() {
    if (block_.words().word_count() < multiword_.end) {
      throw FormatError(multiword_.line, "this range runs past the last word of its sentence");
    }
    if (block_.pending_word_count()) block_.end_sentence();
  }

  const ConlluLayout& layout_;
  FileBlock& block_;
  ConlluRow row_;
  MultiwordToken multiword_ = {};
};

}  // namespace

size_t conllu_end(std::string_view input) {
  return last_sentence_end(input, [](std::string_view line) { return line.empty(); });
}

void read_conllu(std::string_view input, const ConlluLayout& layout, FileBlock& block) {
  ConlluReader(layout, block).read(input);
}

}  // namespace hinshi
