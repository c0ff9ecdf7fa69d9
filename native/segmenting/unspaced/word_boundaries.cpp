// Joins the units of a language without spaces into tokens. A word ends wherever the GapScorer
// gives a gap a positive score, except where rules or the user's lexicon say otherwise.
#include <utility>

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// A match of the user's entry is rejected if the model's log odds against one of its edges reach
// this much for each unit after the first. A short entry often occurs inside another word by
// chance.
constexpr int kEntryDoubt = 3;

class WordBoundaryFinder {
 public:
  explicit WordBoundaryFinder(Paragraph& paragraph)
      : paragraph_(paragraph), units_(paragraph.units), scores_(paragraph.gaps->score(units_)) {
    scores_.front() = kCertain;
    scores_.back() = kCertain;
    for (size_t index = 0; index < units_.size(); ++index) {
      if (units_[index].stands_alone() || is_period_after_number(index)) {
        force_boundaries(index, index + 1);
      }
    }
  }

  void run() {
    const std::vector<Span> entries = find_entries();
    auto entry = entries.begin();
    paragraph_.tokens.clear();
    paragraph_.has_line_breaks = false;
    Gap gap = Gap::kSpace;
    size_t first = 0;
    for (const WordEnd& word : find_words()) {
      if (units_[first].is_blank()) {
        gap = units_[first].is_line_break() ? Gap::kLine : Gap::kSpace;
        paragraph_.has_line_breaks |= gap == Gap::kLine;
      } else {
        RawToken& token = paragraph_.tokens.emplace_back();
        token.gap = std::exchange(gap, Gap::kNone);
        token.is_entry = entry != entries.end() && entry->start == first;
        if (token.is_entry) ++entry;
        fill_token(first, word, token);
      }
      first = word.end;
    }
    for (RawToken& token : paragraph_.tokens) token.word = paragraph_.vocabulary.find(token.key);
  }

 private:
  static constexpr int16_t kCertain = INT16_MAX;

  // A word is the units from the end of the previous word up to `end`. Blanks count as a word.
  struct WordEnd {
    uint32_t end;
    Key key;
    bool is_plain;  // It has only letters, with no combining marks or wraps.
  };

  void force_boundaries(size_t first, size_t end) {
    scores_[first] = kCertain;
    scores_[end] = kCertain;
  }

  // Whether this is the last period of "2.5.". The model would join it, like a decimal point.
  bool is_period_after_number(size_t index) const {
    if (units_[index].shape != Shape::kPeriod || !paragraph_.vocabulary.has_version_2_rules()) {
      return false;
    }
    const bool follows_number = index > 0 && units_[index - 1].shape == Shape::kNumber;
    const bool ends_number =
        index + 1 == units_.size() || units_[index + 1].script || units_[index + 1].is_blank();
    return follows_number && ends_number;
  }

  // The CPU cannot predict where words end, so this loop has no branch. Every unit overwrites the
  // current word, and the count advances only at a boundary.
  std::vector<WordEnd> find_words() const {
    std::vector<WordEnd> words(units_.size());
    size_t count = 0;
    Hash letters;
    bool is_plain = true;
    for (size_t index = 0; index < units_.size(); ++index) {
      const Unit& unit = units_[index];
      letters.add(unit.key);
      is_plain &= (unit.script != 0) & !unit.has_marks & !unit.follows_wrap;
      words[count] = {uint32_t(index + 1), letters.finish(), is_plain};
      const bool ends = scores_[index + 1] > 0;
      letters = ends ? Hash() : letters;
      is_plain |= ends;
      count += ends;
    }
    words.resize(count);
    return words;
  }

  // Returns the ranges of units that match the user's lexicon, and makes each one word. The search
  // goes from left to right, and prefers the longest match.
  std::vector<Span> find_entries() {
    std::vector<Span> entries;
    const UserWords& words = paragraph_.user_words;
    if (!words.has_phrases()) return entries;
    for (size_t first = 0; first < units_.size();) {
      size_t end = 0;
      Hash hash;
      hash.add(units_[first].key);
      for (size_t last = first + 1; last < units_.size() && !units_[first].is_blank(); ++last) {
        if (!words.may_start_phrase(hash.add(units_[last].key))) break;
        const int doubt = -std::min(scores_[first], scores_[last + 1]) / GapScorer::kScale;
        const bool is_plausible =
            words.may_be_phrase(hash) && doubt < kEntryDoubt * int(last - first);
        if (!is_plausible || units_[last].is_blank()) continue;
        if (words.contains(paragraph_.unwrapped(units_[first].start, units_[last].end))) {
          end = last + 1;
        }
      }
      if (end) {
        entries.push_back({first, end});
        std::fill(&scores_[first], &scores_[end], 0);
        force_boundaries(first, end);
      }
      first = std::max(end, first + 1);
    }
    return entries;
  }

  void fill_token(size_t first, const WordEnd& word, RawToken& token) const {
    const size_t end = word.end;
    token.start = units_[first].start;
    token.end = units_[end - 1].end;
    token.shape = units_[first].shape;
    token.length = clamp_length(end - first - 1 + units_[first].length);
    token.key = word.key;
    if (word.is_plain) return;
    bool is_letters = true;
    for (size_t index = first; index < end; ++index) {
      const Unit& unit = units_[index];
      is_letters &= unit.script && !unit.has_marks;
      token.is_wrapped |= unit.follows_wrap && index > first;
      if (unit.script && !token.is_alphanumeric()) token.shape = Shape::kCaseless;
    }
    if (token.is_entry && !token.is_alphanumeric()) token.shape = Shape::kSymbol;
    if (end == first + 1 && !units_[first].script) {
      token.key = units_[first].key;
    } else if (!is_letters) {
      token.key = paragraph_.vocabulary.key(paragraph_.unwrapped(token.start, token.end));
    }
  }

  Paragraph& paragraph_;
  const std::vector<Unit>& units_;
  std::vector<int16_t> scores_;  // For the gap before each unit, and for the gap after the last.
};

// Whether a line may wrap between these units inside a word. Otherwise the break stands for a
// space.
bool may_be_one_word(const Unit& left, const Unit& right) {
  return (left.script || right.script) && left.shape <= Shape::kCode && right.shape <= Shape::kCode;
}

}  // namespace

void find_word_boundaries(Paragraph& paragraph) { WordBoundaryFinder(paragraph).run(); }

void mend_wrapped_words(Paragraph& paragraph, std::vector<size_t>& line_ends) {
  if (!paragraph.has_line_breaks) return;
  std::vector<Unit>& units = paragraph.units;
  std::vector<RawToken>& tokens = paragraph.tokens;
  auto intended = line_ends.begin();
  size_t kept = 0;
  for (size_t index = 0; index < units.size(); ++index) {
    Unit unit = units[index];
    if (unit.is_line_break()) {
      while (intended != line_ends.end() && tokens[*intended].start < unit.end) ++intended;
      const bool is_intended = intended != line_ends.end() && tokens[*intended].start == unit.end;
      if (!is_intended) unit.length = 0;  // It is now an ordinary blank.
      if (!is_intended && may_be_one_word(units[kept - 1], units[index + 1])) {
        paragraph.wraps.push_back({unit.start, unit.end});
        units[index + 1].follows_wrap = true;
        continue;
      }
    }
    units[kept++] = unit;
  }
  units.resize(kept);
  if (!paragraph.wraps.empty()) {
    find_word_boundaries(paragraph);
    line_ends.clear();
    for (size_t index = 0; index < tokens.size(); ++index) {
      if (tokens[index].gap == Gap::kLine) line_ends.push_back(index);
    }
  }
}

}  // namespace hinshi
