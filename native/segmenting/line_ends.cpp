// Tells intended line breaks, which end a sentence, from wrapping. The main evidence is that
// wrapped prose fills each line until the next word would not fit, while a list of titles does not.
#include <algorithm>
#include <optional>

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr size_t kNeighbours = 6;  // How many lines on each side of a break are considered.
constexpr char32_t kIdeographicSpace = 0x3000;

struct TextLine {
  // The indexes of its first and last tokens.
  size_t first = 0;
  size_t last = 0;
  // In columns. `width` includes the indent.
  size_t indent = 0;
  size_t width = 0;
  size_t first_word_width = 0;
  bool ends_sentence = false;  // With a period or the like.
  bool has_inner_sentence_end = false;

  bool is_one_word() const { return width == indent + first_word_width; }
};

// How much room would be left on a line with the first word of the next line added to it. Models
// hash these values.
enum Slack {
  kFull,  // The word would not fit.
  kUnder10Percent,
  kUnder20Percent,
  kUnder40Percent,
  kMostlyEmpty,
};

// Returns the width of some text. In a language without spaces, a character of three or more bytes
// counts as two columns.
size_t count_columns(const Paragraph& paragraph, size_t start, size_t end) {
  const std::string_view text = paragraph.text.substr(start, end - start);
  const size_t characters =
      std::count_if(text.begin(), text.end(), [](char byte) { return !is_continuation(byte); });
  if (!paragraph.is_unspaced()) return characters;
  const auto starts_wide = [](char byte) { return uint8_t(byte) >= 0xE0; };
  return characters + std::count_if(text.begin(), text.end(), starts_wide);
}

// Measures the line that starts with the token at `first`.
TextLine measure(const Paragraph& paragraph, size_t first) {
  const TokenRange tokens(paragraph.tokens);
  const std::string_view text = paragraph.text;
  const size_t start = tokens[first].start;
  TextLine line{first, first};
  while (line.indent < start && text[start - line.indent - 1] == ' ') ++line.indent;
  const bool is_unspaced = paragraph.is_unspaced();
  while (!is_unspaced && tokens[line.last + 1].is_glued()) ++line.last;
  line.first_word_width = count_columns(paragraph, start, tokens[line.last].end);
  for (; line.last + 1 < tokens.size() && tokens[line.last + 1].gap < Gap::kLine; ++line.last) {
    line.has_inner_sentence_end |= tokens[line.last].is_final_punctuation() &&
                                   (is_unspaced || tokens[line.last + 1].is_capitalized());
  }
  line.width = line.indent + count_columns(paragraph, start, tokens[line.last].end);
  size_t last = line.last;
  while (last > first && tokens[last].is(Shape::kQuote, Shape::kApostrophe, Shape::kClose)) --last;
  line.ends_sentence = tokens[last].is_final_punctuation();
  return line;
}

Slack slack_of(const TextLine& line, const TextLine& next, size_t max_width) {
  const size_t needed = line.width + 1 + next.first_word_width;
  if (needed > max_width) return kFull;
  if (10 * needed >= 9 * max_width) return kUnder10Percent;
  if (10 * needed >= 8 * max_width) return kUnder20Percent;
  if (10 * needed >= 6 * max_width) return kUnder40Percent;
  return kMostlyEmpty;
}

// Statistics of the lines around one break.
struct SurroundingLines {
  size_t width = 1;  // Of the widest line, which is taken to be the margin.
  // The number of other breaks, and how many of them follow a full line, follow a nearly full line,
  // or precede a word that is not in lower case.
  size_t breaks = 0;
  size_t full = 0;
  size_t nearly_full = 0;
  size_t capitals = 0;
  // Whether any sentence ends at the end of a line, and whether any ends inside a line.
  bool has_ends = false;
  bool has_inner_ends = false;

  SurroundingLines(const std::vector<TextLine>& lines, size_t index, const TokenRange& tokens) {
    const size_t first = index - std::min(index, kNeighbours);
    const size_t last = std::min(index + 1 + kNeighbours, lines.size() - 1);
    for (size_t i = first; i <= last; ++i) {
      const TextLine& line = lines[i];
      // A single word says nothing about the margin: a long URL overflows any.
      if (!line.is_one_word()) width = std::max(width, line.width);
      has_ends |= line.ends_sentence;
      has_inner_ends |= line.has_inner_sentence_end;
    }
    for (size_t i = first; i < last; ++i) {
      if (i == index) continue;
      const Slack slack = slack_of(lines[i], lines[i + 1], width);
      // A short line that ends a sentence may just be the last line of a wrapped paragraph.
      if (slack != kFull && lines[i].ends_sentence) continue;
      ++breaks;
      if (slack == kFull) ++full;
      if (slack <= kUnder20Percent) ++nearly_full;
      if (!tokens[lines[i + 1].first].is(Shape::kLower)) ++capitals;
    }
  }

  // Returns 1 to 5 for a count that is 0%, under 40%, under 70%, under 100% or 100% of the breaks.
  // Returns 0 if there are no breaks.
  int percentage_bucket(size_t count) const {
    return breaks ? 1 + bucket(100 * count / breaks, 1, 40, 70, 100) : 0;
  }
};

bool starts_with_bullet(const TextLine& line, const TokenRange& tokens) {
  const RawToken& first = tokens[line.first];
  const RawToken& second = tokens[line.first + 1];
  if (first.is(Shape::kHyphen, Shape::kSymbol)) return !second.is_glued();
  return first.is(Shape::kNumber) && first.length <= 3 &&
         (first.has_period || (second.is_glued() && second.is(Shape::kPeriod, Shape::kClose)));
}

// Rules for a language without spaces. It can wrap anywhere, so all its wrapped lines are full.
// Returns nothing if the rules cannot tell.
std::optional<bool> is_intended_unspaced(const Paragraph& paragraph, const TextLine& line,
                                         const TextLine& next, const SurroundingLines& around,
                                         Slack slack) {
  constexpr size_t kMinWrappedWidth = 24;  // In columns.
  constexpr size_t kMinProseWidth = 100;
  const RawToken& before_break = paragraph.tokens[line.last];
  const RawToken& after_break = paragraph.tokens[next.first];
  if (before_break.is(Shape::kComma, Shape::kOpen)) return false;
  if (after_break.is(Shape::kComma, Shape::kTerminal, Shape::kClose)) return false;
  size_t indent = after_break.start;
  const bool is_indented = previous_character(paragraph.text, indent) == kIdeographicSpace;
  if (is_indented) return true;

  const bool is_narrow = line.width < kMinWrappedWidth;
  const bool are_all_full = around.breaks > 1 && around.full == around.breaks;
  if (are_all_full && !is_narrow && slack == kFull) return false;
  if (around.has_ends && line.width >= kMinProseWidth && slack <= kUnder20Percent) return false;
  if (slack == kMostlyEmpty) return true;
  const bool precedes_bullet = after_break.is(Shape::kSymbol);
  if (precedes_bullet && (slack != kFull || is_narrow)) return true;
  return std::nullopt;
}

// Whether the writer intended the break after the line at `index`.
bool is_intended(const Paragraph& paragraph, const std::vector<TextLine>& lines, size_t index,
                 bool is_hyphenated) {
  const TokenRange tokens(paragraph.tokens);
  const TextLine& line = lines[index];
  const TextLine& next = lines[index + 1];
  const RawToken& before_break = tokens[line.last];
  const RawToken& after_break = tokens[next.first];
  const RawToken& line_start = tokens[line.first];
  const SurroundingLines around(lines, index, tokens);
  const Slack slack = slack_of(line, next, around.width);
  if (after_break.gap == Gap::kWrap) return false;
  // Only wrapped prose is hyphenated. Its rejoined words make some lines look longer than they
  // were, so a nearly full line counts as full.
  if (is_hyphenated && slack <= kUnder20Percent) return false;
  if (paragraph.is_unspaced()) {
    if (const auto intended = is_intended_unspaced(paragraph, line, next, around, slack)) {
      return *intended;
    }
  }

  const bool is_full = slack == kFull;
  const bool precedes_lower = after_break.is(Shape::kLower);
  const int width = bucket(around.width, 20, 30, 40, 50, 58, 66, 82, 102, 135);
  const int rough_width = bucket(around.width, 30, 55, 135);
  const int breaks = bucket(around.breaks, 1, 2, 3, 5, 8);
  const int full = around.percentage_bucket(around.full);
  const int nearly_full = around.percentage_bucket(around.nearly_full);
  const int capitals = around.percentage_bucket(around.capitals);
  const uint64_t ends = pack(around.has_ends, around.has_inner_ends);

  const bool has_usual_margin = rough_width == 2;                       // From 55 to 134 columns.
  const bool are_others_full = around.breaks == 0 || nearly_full >= 4;  // At least 70% of them.
  const bool looks_wrapped = slack <= kUnder10Percent && has_usual_margin && are_others_full;
  const bool are_all_capitalized = line_start.is_capitalized() && after_break.is_capitalized() &&
                                   around.breaks > 0 && around.capitals == around.breaks;
  const bool looks_like_titles = !ends && are_all_capitalized;

  Features features(Question::kLineEnd,
                    looks_like_titles ? kNearlyAlways : usually(!looks_wrapped));
  features.add<0>(slack, width);
  features.add<1>(pack(slack, breaks, full));
  features.add<2>(pack(slack, breaks, nearly_full));
  features.add<3>(pack(is_full, rough_width, full, breaks));
  features.add<4>(pack(is_full, line.is_one_word(), bucket(line.width, 10, 20, 30, 45)));
  features.add<5>(pack(capitals, breaks, precedes_lower));
  features.add<6>(ends, pack(precedes_lower, line.ends_sentence, breaks > 1));
  features.add<7>(pack(line.ends_sentence, next.ends_sentence, line_start.is(Shape::kLower),
                       precedes_lower, breaks > 1));
  features.add<8>(pack(starts_with_bullet(next, tokens), starts_with_bullet(line, tokens)));
  features.add<9>(pack(next.indent > line.indent, next.indent < line.indent, is_full));
  features.add<10>(ends, pack(is_full, rough_width, capitals, precedes_lower));
  features.add<11>(
      pack(is_full, rough_width, after_break.shape, after_break.word.casing(), line.ends_sentence));
  features.add<12>(line_start.key == after_break.key);
  features.add<13>(before_break.shape, after_break.shape);
  features.add<14>(after_break.shape, after_break.word.casing());
  features.add<15>(pack(before_break.word.tag, before_break.word.is(WordInfo::kTitle)));
  features.add<16>(after_break.word.tag, precedes_lower);
  features.add<17>(before_break.key);
  features.add<18>(after_break.key, precedes_lower);
  features.add<19>(pack(after_break.word.tag, tokens[next.first + 1].word.tag));
  return paragraph.ask(features, after_break.start);
}

}  // namespace

std::vector<size_t> find_line_ends(const Paragraph& paragraph) {
  if (!paragraph.has_line_breaks) return {};
  std::vector<TextLine> lines;
  for (size_t first = 0; first < paragraph.tokens.size(); first = lines.back().last + 1) {
    lines.push_back(measure(paragraph, first));
  }
  const bool is_hyphenated = !paragraph.wraps.empty();
  std::vector<size_t> starts;
  for (size_t index = 0; index + 1 < lines.size(); ++index) {
    if (is_intended(paragraph, lines, index, is_hyphenated)) {
      starts.push_back(lines[index + 1].first);
    }
  }
  return starts;
}

}  // namespace hinshi
