// A word on each line, between XML lines. hinshi/formats/vertical.py reads tags by the same rules.
#include <utility>

#include "formats/formats.hpp"

namespace hinshi {
namespace {

constexpr std::string_view kBlockElements[] = {"s", "p", "doc", "text"};
constexpr std::string_view kFullStops[] = {".", "!", "?", "。", "！", "？", "।"};
constexpr std::pair<std::string_view, char> kEntities[] = {
    {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&amp;", '&'}};

template <size_t size>
bool is_among(std::string_view text, const std::string_view (&choices)[size]) {
  return std::find(choices, choices + size, text) != choices + size;
}

bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_name(char c) {
  return starts_name(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == ':';
}

struct Line {
  enum Kind { kBlank, kWord, kOpening, kClosing } kind;
  std::string_view name;  // The word, or the element's name.
  bool ends_sentence;
};

Line word_line(std::string_view line, const Layout& layout) {
  const std::string_view word = layout.spaced ? take_item(line) : trimmed(take(line, '\t'));
  return {Line::kWord, word, !layout.marks_sentences && is_among(word, kFullStops)};
}

Line classify(std::string_view line, const Layout& layout) {
  line = trimmed(line);
  if (line.empty()) return {Line::kBlank, {}, true};
  if (line.size() < 3 || line[0] != '<' || line.back() != '>' || line.find('\t') != line.npos) {
    return word_line(line, layout);
  }
  if ((line[1] == '?' || line[1] == '!') && (starts_name(line[2]) || line[2] == '-')) {
    return {Line::kOpening, {}, false};
  }
  const bool closing = line[1] == '/';
  const std::string_view inside = line.substr(1 + closing);
  size_t length = 0;
  while (continues_name(inside[length])) ++length;
  const std::string_view name = inside.substr(0, length), rest = inside.substr(length);
  if (!starts_name(inside[0]) || (rest != ">" && rest != "/>" && rest[0] != ' ')) {
    return word_line(line, layout);
  }
  return {closing ? Line::kClosing : Line::kOpening, name, is_among(name, kBlockElements)};
}

std::string_view unescaped(std::string_view word, std::string& buffer) {
  if (word.find('&') == word.npos) return word;
  buffer.clear();
  while (!word.empty()) {
    const auto entity = std::find_if(std::begin(kEntities), std::end(kEntities),
                                     [&](const auto& e) { return starts_with(word, e.first); });
    const bool found = entity != std::end(kEntities);
    buffer += found ? entity->second : word[0];
    word.remove_prefix(found ? entity->first.size() : 1);
  }
  return buffer;
}

}  // namespace

// An opening tag belongs with the words that follow it.
size_t vertical_end(std::string_view input, const Layout& layout) {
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

void read_vertical(std::string_view input, const Layout& layout, FileBlock& block) {
  std::string buffer;
  size_t placed_markup = 0;
  while (!input.empty()) {
    const std::string_view whole = take(input, '\n');
    const Line line = classify(whole, layout);
    if (line.kind == Line::kWord) {
      block.add_word(unescaped(line.name, buffer));
      block.places.push_back(trimmed(whole));
      while (placed_markup < block.markup.size()) {
        block.markup[placed_markup++].sentence = block.words().size();
      }
    } else if (line.name == "g") {  // Glue: there was no space here.
      if (block.open_words()) block.text.resize(block.document.spans.back().end);
    } else if (line.kind == Line::kOpening && trimmed(whole) != "<s>") {
      block.markup.push_back({SIZE_MAX, whole});
    }
    if (line.ends_sentence && block.open_words()) block.end_sentence();
  }
  if (block.open_words()) block.end_sentence();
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

void rewrite_vertical(std::string_view input, const Layout& layout, const FileBlock& block,
                      const Labels& labels, Column column, Output& out) {
  const char separator = layout.spaced ? ' ' : '\t';
  const char* copied = input.data();
  for (size_t word = 0; word < block.places.size(); ++word) {
    const std::string_view row = block.places[word], form = block.words().word(word);
    const char* end = row.data() + row.size();
    // An empty last cell is still a column.
    while (!layout.spaced && end < input.data() + input.size() && *end == '\t') ++end;
    out.put({copied, static_cast<size_t>(end - copied)});
    for (copied = end; copied < input.data() + input.size() && *copied != '\n';) ++copied;
    out.put(separator);
    out.put(labels[block.tag(word, column)]);
    if (const OptionalText lemma = block.lemma(word)) {
      const bool was_escaped = word_line(row, layout).name != form;
      out.put(separator);
      out.put(*lemma, was_escaped ? Escape::kXml : Escape::kCell);
    }
  }
  out.put(input.substr(copied - input.data()));
  if (!input.empty() && input.back() != '\n') out.put('\n');
}

}  // namespace hinshi
