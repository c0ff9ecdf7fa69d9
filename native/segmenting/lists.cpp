// Finds the markers of numbered and lettered lists. "2." is a marker if a "1." came before it, and
// "b)" is one if "a)" did.
#include <algorithm>
#include <array>

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr size_t kMaxItemTokens = 120;
constexpr size_t kMaxLabelLength = 2;       // As in "99", without any period.
constexpr size_t kMaxRomanTokenLength = 5;  // As in "xiii.", with its period.

// The ways in which a list can count. A label may fit several: "i" is letter 9, or Roman 1.
enum Counting { kDigits, kLetters, kRoman, kCountingCount };

constexpr std::string_view kNumerals[] = {"i",  "ii", "iii", "iv",  "v",    "vi",  "vii", "viii",
                                          "ix", "x",  "xi",  "xii", "xiii", "xiv", "xv"};

// Tokens that look like a list marker.
struct MarkerCandidate {
  size_t first;
  size_t end;
  std::array<int, kCountingCount> values{};  // The label's value in each counting, or 0.
  bool has_period;  // Whether it ends with a period, as opposed to a bracket.
  bool is_capital;
  bool starts_line = false;
  bool follows_boundary = false;    // It follows the end of a line, a sentence or a heading.
  bool may_start_sentence = false;  // A sentence could start with it, even without such a boundary.
  bool is_doubtful = false;         // It follows a word like "to" or "and".

  // Whether this could be the next marker after `other`.
  bool follows(const MarkerCandidate& other, int counting) const {
    return other.values[counting] && values[counting] == other.values[counting] + 1 &&
           has_period == other.has_period && is_capital == other.is_capital;
  }
};

std::array<int, kCountingCount> values_of(std::string_view label) {
  std::array<int, kCountingCount> values{};
  std::string lower;
  for (const char byte : label) lower += ascii_lower(byte);
  if (label.size() <= kMaxLabelLength && lower.find_first_not_of("0123456789") == lower.npos) {
    values[kDigits] = std::stoi(lower);
  }
  if (lower.size() == 1 && lower[0] >= 'a' && lower[0] <= 'z') {
    values[kLetters] = lower[0] - 'a' + 1;
  }
  const auto* numeral = std::find(std::begin(kNumerals), std::end(kNumerals), lower);
  if (numeral != std::end(kNumerals)) values[kRoman] = int(numeral - kNumerals) + 1;
  return values;
}

// Returns the index of the label, given that of the last token of a marker.
size_t label_index(const TokenRange& tokens, size_t last) {
  return tokens[last].has_period ? last : last - 1;
}

// A quick test of whether a marker could end with the token at `index`.
bool may_end_marker(const Paragraph& paragraph, const TokenRange& tokens, size_t index) {
  const RawToken& token = tokens[index];
  if (!token.has_period && !token.is(Shape::kPeriod, Shape::kClose)) return false;
  const RawToken& label = tokens[label_index(tokens, index)];
  const size_t length = label.has_period ? label.length - 1 : label.length;
  if (length <= kMaxLabelLength) return true;
  return label.length <= kMaxRomanTokenLength &&
         is_one_of(ascii_lower(paragraph.text[label.start]), U"ivx");
}

// Whether a sentence could start with this candidate, though no sentence seems to end before it.
bool could_start_sentence(const Paragraph& paragraph, const MarkerCandidate& candidate,
                          const RawToken& label) {
  const TokenRange tokens(paragraph.tokens);
  const RawToken& before = tokens[candidate.first - 1];
  const RawToken& next = tokens[candidate.end];
  if (before.has_period || before.is(Shape::kComma)) return false;
  if (label.has_period && label.is(Shape::kNumber)) return false;  // The German "2. Mai".
  if (candidate.has_period) {
    if (candidate.is_capital) return false;  // "B. Jones".
  } else {
    // A list with brackets often runs inside one sentence, so this needs more evidence.
    const bool is_capitalized = next.is(Shape::kTitle) && next.word.is(WordInfo::kSeenLower);
    if (!is_capitalized || candidate.is_doubtful) return false;
  }
  return !paragraph.vocabulary.takes_label(paragraph.spelling(before));  // "step 2."
}

// Adds the candidate that ends with the token at `index`, if there is one.
void add_candidate(const Paragraph& paragraph, size_t index,
                   std::vector<MarkerCandidate>& candidates) {
  const TokenRange tokens(paragraph.tokens);
  const size_t label_position = label_index(tokens, index);
  const RawToken& label = tokens[label_position];
  const RawToken& next = tokens[index + 1];
  const bool has_two_brackets =
      tokens[index].is(Shape::kClose) && tokens[label_position - 1].is(Shape::kOpen);
  const size_t first = has_two_brackets ? label_position - 1 : label_position;
  if (!label.is_alphanumeric() || label.is_entry || tokens[first].is_glued()) return;
  if (label_position < index && !tokens[index].is_glued()) return;
  if (next.gap != Gap::kSpace || next.is(Shape::kNone)) return;
  std::string_view spelling = paragraph.spelling(label);
  if (label.has_period) spelling.remove_suffix(1);
  MarkerCandidate candidate{first, index + 1, values_of(spelling), !tokens[index].is(Shape::kClose),
                            label.is_capitalized()};
  if (candidate.values == std::array<int, kCountingCount>{}) return;
  const RawToken& before = tokens[first - 1];
  candidate.starts_line = first == 0 || tokens[first].gap == Gap::kLine;
  candidate.follows_boundary =
      candidate.starts_line || before.is_final_punctuation() || before.is(Shape::kColon);
  candidate.is_doubtful = !candidate.follows_boundary && before.word.is(WordInfo::kStarter);
  candidate.may_start_sentence = could_start_sentence(paragraph, candidate, label);
  candidates.push_back(candidate);
}

// Returns the index of the candidate that continues the list from `candidates[index]`, or 0. It
// prefers one that follows a boundary.
size_t next_item(const std::vector<MarkerCandidate>& candidates, size_t index, int counting) {
  const MarkerCandidate& item = candidates[index];
  size_t found = 0;
  while (++index < candidates.size() && candidates[index].first < item.end + kMaxItemTokens) {
    const MarkerCandidate& next = candidates[index];
    if (next.first == item.end || !next.follows(item, counting)) continue;
    if (next.follows_boundary) return index;
    if (found) continue;
    // "1. Count to 2." is not a list, unless a third item follows.
    const bool has_third =
        next.values[counting] > 2 ||
        (index + 1 < candidates.size() && candidates[index + 1].follows(next, counting));
    const bool is_plausible = next.may_start_sentence && (!next.is_doubtful || has_third);
    if (!next.has_period || is_plausible) found = index;
  }
  return found;
}

}  // namespace

std::vector<ListMarker> find_list_markers(const Paragraph& paragraph) {
  const TokenRange tokens(paragraph.tokens);
  std::vector<MarkerCandidate> candidates;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (may_end_marker(paragraph, tokens, index)) add_candidate(paragraph, index, candidates);
  }
  std::vector<ListMarker> markers;
  std::vector<bool> is_in_list(candidates.size());
  for (size_t index = 0; index < candidates.size(); ++index) {
    const MarkerCandidate& item = candidates[index];
    for (int counting = 0; counting < kCountingCount; ++counting) {
      const bool is_first =
          item.starts_line || (item.follows_boundary && item.values[counting] == 1);
      if (!item.values[counting] || !(is_first || is_in_list[index])) continue;
      if (const size_t next = next_item(candidates, index, counting)) {
        is_in_list[index] = true;
        is_in_list[next] = true;
      }
    }
    if (is_in_list[index] || item.first == 0) {
      const bool starts_sentence = item.has_period || item.starts_line || item.may_start_sentence;
      markers.push_back({item.first, item.end, starts_sentence});
    }
  }
  return markers;
}

}  // namespace hinshi
