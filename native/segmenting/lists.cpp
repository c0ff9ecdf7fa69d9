// "2." is the marker of a list's item if "1." was one, and "b)" if "a)" was.
#include <algorithm>
#include <array>

#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr size_t kLongestItem = 120;  // tokens

enum Counting { kDigits, kLetters, kRoman, kCountings };

constexpr std::string_view kNumerals[] = {"i",  "ii", "iii", "iv",  "v",    "vi",  "vii", "viii",
                                          "ix", "x",  "xi",  "xii", "xiii", "xiv", "xv"};

// What may be a marker.
struct Candidate {
  size_t first, end;
  std::array<int, kCountings> values{};  // 0 where it is none of that kind
  bool has_stop, is_capital;
  bool starts_line = false;
  bool follows_end = false;  // of a line, a sentence or a heading
  bool may_start = false;    // a sentence, even so
  bool is_doubtful = false;  // it follows a word like "to" or "and"

  bool follows(const Candidate& other, int counting) const {
    return other.values[counting] && values[counting] == other.values[counting] + 1 &&
           has_stop == other.has_stop && is_capital == other.is_capital;
  }
};

std::array<int, kCountings> values_of(std::string_view label) {
  std::array<int, kCountings> values{};
  std::string lower;
  for (const char byte : label) lower += byte | 0x20;
  if (label.size() <= 2 && lower.find_first_not_of("0123456789") == lower.npos)
    values[kDigits] = std::stoi(lower);
  if (lower.size() == 1 && lower[0] >= 'a' && lower[0] <= 'z')
    values[kLetters] = lower[0] - 'a' + 1;
  const auto* numeral = std::find(std::begin(kNumerals), std::end(kNumerals), lower);
  if (numeral != std::end(kNumerals)) values[kRoman] = int(numeral - kNumerals) + 1;
  return values;
}

// `at` is a label's stop or closing bracket, or a label that has its stop.
void add_candidate(const Paragraph& paragraph, size_t at, std::vector<Candidate>& candidates) {
  const TokenRange tokens(paragraph.tokens);
  const size_t label_at = at - !tokens[at].has_stop;
  const RawToken &label = tokens[label_at], &next = tokens[at + 1];
  const size_t first =
      label_at - (tokens[at].is(Shape::kClose) && tokens[label_at - 1].is(Shape::kOpen));
  if (!label.is_alphanumeric() || label.is_entry || tokens[first].is_glued()) return;
  if (label_at < at && !tokens[at].is_glued()) return;
  if (next.gap != Gap::kSpace || next.is(Shape::kNone)) return;
  std::string_view spelling = paragraph.spelling(label);
  spelling.remove_suffix(label.has_stop);
  Candidate candidate{first, at + 1, values_of(spelling), !tokens[at].is(Shape::kClose),
                      label.is_capitalised()};
  if (candidate.values == std::array<int, kCountings>{}) return;
  const RawToken& before = tokens[first - 1];
  candidate.starts_line = first == 0 || tokens[first].gap == Gap::kLine;
  candidate.follows_end =
      candidate.starts_line || before.is_final_mark() || before.is(Shape::kColon);
  // Not after "step", nor for "B. Jones" or the German "2. Mai". A list with brackets often runs
  // inside one sentence.
  const bool is_capitalised = next.is(Shape::kTitle) && next.word.is(WordInfo::kSeenLower);
  candidate.is_doubtful = !candidate.follows_end && before.word.is(WordInfo::kStarter);
  candidate.may_start =
      (candidate.has_stop ? !candidate.is_capital : is_capitalised && !candidate.is_doubtful) &&
      !(label.has_stop && label.is(Shape::kNumber)) && !before.has_stop &&
      !before.is(Shape::kComma) && !paragraph.vocabulary.has(paragraph.spelling(before), " A");
  candidates.push_back(candidate);
}

// The next item of the list that has an item at `at`, or 0. One after a sentence's end is best.
size_t next_item(const std::vector<Candidate>& candidates, size_t at, int counting) {
  const Candidate& item = candidates[at];
  size_t found = 0;
  while (++at < candidates.size() && candidates[at].first < item.end + kLongestItem) {
    const Candidate& next = candidates[at];
    if (next.first == item.end || !next.follows(item, counting)) continue;
    if (next.follows_end) return at;
    // "1. Count to 2." is no list, unless it goes on.
    const auto has_third = [&] {
      return next.values[counting] > 2 ||
             (at + 1 < candidates.size() && candidates[at + 1].follows(next, counting));
    };
    if (!found && (!next.has_stop || (next.may_start && (!next.is_doubtful || has_third()))))
      found = at;
  }
  return found;
}

}  // namespace

std::vector<ListMarker> find_list_markers(const Paragraph& paragraph) {
  const TokenRange tokens(paragraph.tokens);
  std::vector<Candidate> candidates;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const RawToken& token = tokens[at];
    if (!token.has_stop && !token.is(Shape::kStop, Shape::kClose)) continue;
    const RawToken& label = tokens[at - !token.has_stop];
    if (label.length - label.has_stop <= 2 ||
        (label.length <= 5 && is_one_of(paragraph.text[label.start] | 0x20, U"ivx"))) {
      add_candidate(paragraph, at, candidates);
    }
  }
  std::vector<ListMarker> markers;
  std::vector<bool> is_listed(candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at) {
    const Candidate& item = candidates[at];
    for (int counting = 0; counting < kCountings; ++counting) {
      const bool is_first = item.starts_line || (item.follows_end && item.values[counting] == 1);
      if (!item.values[counting] || !(is_first || is_listed[at])) continue;
      if (const size_t next = next_item(candidates, at, counting))
        is_listed[at] = is_listed[next] = true;
    }
    if (is_listed[at] || item.first == 0)
      markers.push_back(
          {item.first, item.end, item.has_stop || item.starts_line || item.may_start});
  }
  return markers;
}

}  // namespace hinshi
