#include "formats/formats.hpp"

namespace hinshi {
namespace {

enum Cell {
  kId,
  kForm,
  kLemma,
  kUposCell,
  kXposCell,
  kFeatsCell,
  kRelation = 7,
  kMisc = 9,
  kCells
};
using Row = std::array<std::string_view, kCells>;

Row cells_of(std::string_view line, size_t number) {
  Row cells;
  size_t count = 0, start = 0;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] != '\t') continue;
    const std::string_view cell = line.substr(start, at - start);
    if (count < kCells) cells[count] = cell;
    count += count < kCells || !trimmed(cell).empty();
    start = at + 1;
  }
  if (count != kCells) {
    const bool spaced = cells[kId].find(' ') != line.npos;
    throw FormatError(number, "expected 10 tab-separated columns, found " + std::to_string(count) +
                                  (spaced ? " (are they separated by spaces?)" : ""));
  }
  if (cells[kForm].empty()) throw FormatError(number, "the word in column 2 is empty");
  return cells;
}

// Removes and returns the number at the start, or SIZE_MAX if there is none.
size_t take_number(std::string_view& text) {
  size_t number = SIZE_MAX;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

class Reader {
 public:
  explicit Reader(FileBlock& block) : block_(block) {}

  void read(std::string_view input) {
    for (size_t number = 0; !input.empty(); ++number) {
      const std::string_view line = take(input, '\n');
      if (trimmed(line).empty()) {
        end_sentence();
      } else if (line[0] != '#') {
        add_row(cells_of(line, number), number);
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

  void add_row(const Row& cells, size_t number) {
    const size_t expected = block_.open_words() + 1, word = block_.words().word_count();
    const bool space_after = cells[kMisc].find("SpaceAfter=No") == std::string_view::npos;
    std::string_view rest = cells[kId];
    const size_t id = take_number(rest);
    if (id == expected && rest.empty()) return add_word(cells, space_after);
    if (id == expected - 1 && starts_with(rest, ".")) return;  // An empty node.
    if (id == expected && word >= range_.end && starts_with(rest, "-")) {
      rest.remove_prefix(1);
      const size_t last = take_number(rest);
      if (rest.empty() && last > id && last < UINT32_MAX) {
        range_ = {cells[kForm], word, word + last - id + 1, number, space_after};
        return;
      }
    }
    throw FormatError(number, "expected ID " + std::to_string(expected) + " in column 1, found '" +
                                  std::string(cells[kId].substr(0, 40)) + "'" +
                                  (id == 1 ? " (is a blank line missing above it?)" : ""));
  }

  void add_word(const Row& cells, bool space_after) {
    const size_t word = block_.words().word_count();
    block_.add_word(cells[kForm], space_after && word >= range_.end);
    const char* end = cells[kRelation].data() + cells[kRelation].size();
    block_.places.emplace_back(cells[kLemma].data(), end - cells[kLemma].data());
    const auto value = [&](Cell cell) { return cells[cell] == "_" ? "" : cells[cell]; };
    block_.given.push_back({value(kLemma), value(kUposCell), value(kXposCell)});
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

  FileBlock& block_;
  Range range_ = {};
};

void put_misc(bool joined, Output& out) {
  out.put_if(joined, "SpaceAfter=No\n");
  out.put_if(!joined, "_\n");
}

void write_token(const FileBlock& block, size_t first, size_t end, size_t id, const Labels& labels,
                 Output& out) {
  const bool joined = !block.space_after(end - 1), multiword = end > first + 1;
  if (multiword) {
    out.put_number(id);
    out.put('-');
    out.put_number(id + end - first - 1);
    out.put('\t');
    out.put(block.slice(first, end), Escape::kCell);
    out.put("\t_\t_\t_\t_\t_\t_\t_\t");
    put_misc(joined, out);
  }
  for (size_t word = first; word < end; ++word) {
    out.put_number(id++);
    out.put('\t');
    out.put_word(block.words(), word, Escape::kCell);
    out.put('\t');
    block.lemmas.word_count() ? out.put_word(block.lemmas, word, Escape::kCell) : out.put('_');
    for (const Column column : kColumns) {
      out.put('\t');
      out.put(labels[block.tag(word, column)]);
    }
    out.put("\t_\t_\t_\t");
    put_misc(joined && !multiword, out);
  }
}

}  // namespace

size_t conllu_end(std::string_view input) {
  for (input = whole_lines(input); !input.empty();) {
    const size_t start = whole_lines(input.substr(0, input.size() - 1)).size();
    if (trimmed(input.substr(start)).empty()) break;
    input = input.substr(0, start);
  }
  return input.size();
}

void read_conllu(std::string_view input, FileBlock& block) { Reader(block).read(input); }

std::string conllu_label(OptionalText tag) {
  Output label;
  label.put(tag.value_or(""), Escape::kCell);
  return std::string(label.view());
}

void write_conllu(const FileBlock& block, const Labels& labels, Output& out) {
  const Sentences& words = block.words();
  auto markup = block.markup.begin();
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    const size_t first = words.begin(sentence);
    if (first == words.end(sentence)) continue;
    for (; markup != block.markup.end() && markup->sentence == sentence; ++markup) {
      out.put("# markup = ");
      out.put(markup->line, Escape::kCell);
      out.put('\n');
    }
    if (block.document.starts_paragraph[sentence]) out.put("# newpar\n");
    out.put("# sent_id = ");
    out.put_sentence_number();
    out.put("\n# text = ");
    write_sentence_text(block, sentence, out);
    out.put('\n');
    for (size_t word = first, end; word < words.end(sentence); word = end) {
      end = block.token_end(word);
      write_token(block, word, end, word - first + 1, labels, out);
    }
    out.put('\n');
  }
}

void mark_stale_words(const TagSet& tags, FileBlock& block) {
  const auto& known = tags.names(kXpos);
  for (size_t word = 0; word < block.given.size(); ++word) {
    FileBlock::Given& given = block.given[word];
    const auto differs = [&](std::string_view tag, Column column) {
      return !tag.empty() && tags.has(column) &&
             tag != tags.name(block.tagging.analyses[word], column);
    };
    // An XPOS tag of another tag set may well mean the same as the model's.
    given.is_stale = differs(given.upos, kUpos) ||
                     (differs(given.xpos, kXpos) &&
                      std::find(known.begin(), known.end(), given.xpos) != known.end());
  }
}

void rewrite_conllu(std::string_view input, const FileBlock& block, const Labels& labels,
                    Output& out) {
  const char* copied = input.data();
  for (size_t word = 0; word < block.places.size(); ++word) {
    std::string_view old = block.places[word];
    out.put({copied, static_cast<size_t>(old.data() - copied)});
    take(old, '\t');
    const bool is_part = old.substr(old.rfind('\t') + 1) == "goeswith";
    out.put(is_part && block.given[word].lemma.empty() ? "" : block.lemma(word).value_or(""),
            Escape::kCell);
    for (const Column column : kColumns) {
      const std::string_view given = take(old, '\t');
      const bool is_kept = !labels.has(column) && !(column == kFeats && block.given[word].is_stale);
      out.put('\t');
      out.put(is_kept ? given : labels[block.tag(word, column)]);
    }
    copied = old.data() - 1;
  }
  out.put(input.substr(copied - input.data()));
  // Only the end of a file can lack its blank line, and another file may follow.
  if (conllu_end(input) < input.size()) out.put(input.back() == '\n' ? "\n" : "\n\n");
}

}  // namespace hinshi
