// Wrapped prose fills each line until the next word would not fit; a list of titles does not.
#include <algorithm>
#include <optional>

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr size_t kNeighbours = 6;  // lines on either side
constexpr char32_t kIdeographicSpace = 0x3000;

struct Line {
  size_t first, last;  // tokens
  size_t indent, width, first_word_width;
  bool is_closed;  // by a full stop or the like
  bool has_inner_end;
};

// In unspaced text, a character of three bytes or more is taken to fill two columns.
size_t count_columns(const Paragraph& paragraph, size_t start, size_t end) {
  const std::string_view text = paragraph.text.substr(start, end - start);
  const auto count = [&](auto holds) { return std::count_if(text.begin(), text.end(), holds); };
  const size_t characters = count([](char byte) { return !is_continuation(byte); });
  if (!paragraph.is_unspaced()) return characters;
  return characters + count([](char byte) { return uint8_t(byte) >= 0xE0; });
}

Line measure(const Paragraph& paragraph, size_t first) {
  const TokenRange tokens(paragraph.tokens);
  const std::string_view text = paragraph.text;
  const size_t start = tokens[first].start;
  Line line{first, first, 0, 0, 0, false, false};
  while (line.indent < start && text[start - line.indent - 1] == ' ') ++line.indent;
  const bool is_unspaced = paragraph.is_unspaced();
  while (!is_unspaced && tokens[line.last + 1].is_glued()) ++line.last;
  line.first_word_width = count_columns(paragraph, start, tokens[line.last].end);
  for (; line.last + 1 < tokens.size() && tokens[line.last + 1].gap < Gap::kLine; ++line.last) {
    line.has_inner_end |= tokens[line.last].is_final_mark() &&
                          (is_unspaced || tokens[line.last + 1].is_capitalised());
  }
  line.width = line.indent + count_columns(paragraph, start, tokens[line.last].end);
  size_t last = line.last;
  while (last > first && tokens[last].is(Shape::kQuote, Shape::kApostrophe, Shape::kClose)) --last;
  line.is_closed = tokens[last].is_final_mark();
  return line;
}

// How full a line would be with the next word on it: 0 for overfull, up to 4 for mostly empty.
int slack(const Line& line, const Line& next, size_t width) {
  const size_t reach = line.width + 1 + next.first_word_width;
  return reach > width ? 0 : 4 - bucket(10 * reach, 6 * width, 8 * width, 9 * width);
}

// What the lines around a break are like.
struct Layout {
  size_t width = 1, breaks = 0, full = 0, nearly_full = 0, capitals = 0;
  bool has_ends = false, has_inner_ends = false;

  Layout(const std::vector<Line>& lines, size_t at, const TokenRange& tokens) {
    const size_t first = at - std::min(at, kNeighbours);
    const size_t last = std::min(at + 1 + kNeighbours, lines.size() - 1);
    for (size_t i = first; i <= last; ++i) {
      const Line& line = lines[i];
      // A long address overflows any margin.
      if (line.width > line.indent + line.first_word_width) width = std::max(width, line.width);
      has_ends |= line.is_closed;
      has_inner_ends |= line.has_inner_end;
    }
    for (size_t i = first; i < last; ++i) {
      if (i == at) continue;
      const int room = slack(lines[i], lines[i + 1], width);
      // A short line that ends a sentence may just end a wrapped paragraph.
      if (room > 0 && lines[i].is_closed) continue;
      ++breaks;
      full += room == 0;
      nearly_full += room <= 2;
      capitals += !tokens[lines[i + 1].first].is(Shape::kLower);
    }
  }

  int share(size_t count) const {
    return breaks ? 1 + bucket(100 * count / breaks, 1, 40, 70, 100) : 0;
  }
};

bool starts_with_bullet(const Line& line, const TokenRange& tokens) {
  const RawToken &first = tokens[line.first], &second = tokens[line.first + 1];
  if (first.is(Shape::kHyphen, Shape::kSymbol)) return !second.is_glued();
  return first.is(Shape::kNumber) && first.length <= 3 &&
         (first.has_stop || (second.is_glued() && second.is(Shape::kStop, Shape::kClose)));
}

// Unspaced text wraps anywhere, so its wrapped lines are all full. Empty where that does not tell.
std::optional<bool> is_plainly_meant(const Paragraph& paragraph, const Line& line, const Line& next,
                                     const Layout& layout, int room) {
  const RawToken &a = paragraph.tokens[line.last], &b = paragraph.tokens[next.first];
  if (a.is(Shape::kComma, Shape::kOpen) || b.is(Shape::kComma, Shape::kTerminal, Shape::kClose))
    return false;
  size_t indent = b.start;
  if (previous_character(paragraph.text, indent) == kIdeographicSpace) return true;
  const bool is_block = layout.breaks > 1 && layout.full == layout.breaks && line.width >= 24;
  if ((is_block && room == 0) || (layout.has_ends && line.width >= 100 && room <= 2)) return false;
  if (room == 4 || (b.is(Shape::kSymbol) && (room > 0 || line.width < 24))) return true;
  return {};
}

bool is_meant(const Paragraph& paragraph, const std::vector<Line>& lines, size_t at,
              bool is_hyphenated) {
  const TokenRange tokens(paragraph.tokens);
  const Line &line = lines[at], &next = lines[at + 1];
  const RawToken &a = tokens[line.last], &b = tokens[next.first], &opening = tokens[line.first];
  const Layout layout(lines, at, tokens);
  const int room = slack(line, next, layout.width);
  // Only wrapped prose is hyphenated. Its mended words make some lines look longer than they were.
  if (b.gap == Gap::kWrap || (is_hyphenated && room <= 2)) return false;
  if (paragraph.is_unspaced()) {
    if (const auto meant = is_plainly_meant(paragraph, line, next, layout, room)) return *meant;
  }
  const int width = bucket(layout.width, 20, 30, 40, 50, 58, 66, 82, 102, 135);
  const int rough_width = bucket(layout.width, 30, 55, 135);
  const int breaks = bucket(layout.breaks, 1, 2, 3, 5, 8);
  const int full = layout.share(layout.full), nearly_full = layout.share(layout.nearly_full);
  const uint64_t ends = pack(layout.has_ends, layout.has_inner_ends);
  const bool is_lone_word = line.width == line.indent + line.first_word_width;
  const bool looks_wrapped =
      room <= 1 && rough_width == 2 && (nearly_full == 0 || nearly_full >= 4);

  const bool looks_like_titles = !ends && opening.is_capitalised() && b.is_capitalised() &&
                                 layout.breaks > 0 && layout.capitals == layout.breaks;

  Features features(Question::kLineEnd,
                    looks_like_titles ? kNearlyAlways : usually(!looks_wrapped));
  features.add<0>(room, width);
  features.add<1>(pack(room, breaks, full));
  features.add<2>(pack(room, breaks, nearly_full));
  features.add<3>(pack(room == 0, rough_width, full, breaks));
  features.add<4>(pack(room == 0, is_lone_word, bucket(line.width, 10, 20, 30, 45)));
  features.add<5>(pack(layout.share(layout.capitals), breaks, b.is(Shape::kLower)));
  features.add<6>(ends, pack(b.is(Shape::kLower), line.is_closed, breaks > 1));
  features.add<7>(pack(line.is_closed, next.is_closed, opening.is(Shape::kLower),
                       b.is(Shape::kLower), breaks > 1));
  features.add<8>(pack(starts_with_bullet(next, tokens), starts_with_bullet(line, tokens)));
  features.add<9>(pack(next.indent > line.indent, next.indent < line.indent, room == 0));
  features.add<10>(
      ends, pack(room == 0, rough_width, layout.share(layout.capitals), b.is(Shape::kLower)));
  features.add<11>(pack(room == 0, rough_width, b.shape, b.word.casing(), line.is_closed));
  features.add<12>(opening.key == b.key);
  features.add<13>(a.shape, b.shape);
  features.add<14>(b.shape, b.word.casing());
  features.add<15>(pack(a.word.tag, a.word.is(WordInfo::kTitle)));
  features.add<16>(b.word.tag, b.is(Shape::kLower));
  features.add<17>(a.key);
  features.add<18>(b.key, b.is(Shape::kLower));
  features.add<19>(pack(b.word.tag, tokens[next.first + 1].word.tag));
  return paragraph.ask(features, b.start);
}

}  // namespace

std::vector<size_t> find_line_ends(const Paragraph& paragraph) {
  if (!paragraph.has_line_breaks) return {};
  std::vector<Line> lines;
  for (size_t first = 0; first < paragraph.tokens.size(); first = lines.back().last + 1) {
    lines.push_back(measure(paragraph, first));
  }
  const bool is_hyphenated = !paragraph.wraps.empty();
  std::vector<size_t> starts;
  for (size_t at = 0; at + 1 < lines.size(); ++at) {
    if (is_meant(paragraph, lines, at, is_hyphenated)) starts.push_back(lines[at + 1].first);
  }
  return starts;
}

}  // namespace hinshi
