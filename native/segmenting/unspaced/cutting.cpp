// Makes tokens of the units of a text that is written without spaces.
#include <utility>

#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// How strongly, in log-odds, the model may doubt the edges of a user's entry, for each unit after
// its first. A short entry is often a chance part of another word, and a long one seldom.
constexpr int kEntryDoubt = 3;

class WordCutter {
 public:
  explicit WordCutter(Paragraph& paragraph)
      : paragraph_(paragraph), units_(paragraph.units), scores_(paragraph.gaps->score(units_)) {
    scores_.front() = scores_.back() = kCertain;
    for (size_t at = 0; at < units_.size(); ++at) {
      if (units_[at].stands_alone()) scores_[at] = scores_[at + 1] = kCertain;
      if (is_stop_after_number(at)) scores_[at] = scores_[at + 1] = kCertain;
    }
  }

  void run() {
    const std::vector<Span> entries = find_entries();
    auto entry = entries.begin();
    paragraph_.tokens.clear();
    paragraph_.has_line_breaks = false;
    Gap gap = Gap::kSpace;
    size_t first = 0;
    for (const Word& word : find_words()) {
      if (units_[first].is_blank()) {
        gap = units_[first].length ? Gap::kLine : Gap::kSpace;
        paragraph_.has_line_breaks |= gap == Gap::kLine;
      } else {
        RawToken& token = paragraph_.tokens.emplace_back();
        token.gap = std::exchange(gap, Gap::kNone);
        token.is_entry = entry != entries.end() && entry->start == first;
        if (token.is_entry) ++entry;
        describe(first, word, token);
      }
      first = word.end;
    }
    for (RawToken& token : paragraph_.tokens) token.word = paragraph_.vocabulary.find(token.key);
  }

 private:
  static constexpr int16_t kCertain = INT16_MAX;

  // The units from the end of the word before. A run of blanks counts as a word.
  struct Word {
    uint32_t end;
    Key key;
    bool is_plain;  // only letters, with no marks or wraps
  };

  // As in "2.5.", where a model would join it as it does a decimal point.
  bool is_stop_after_number(size_t at) const {
    return units_[at].shape == Shape::kStop && at > 0 && units_[at - 1].shape == Shape::kNumber &&
           (at + 1 == units_.size() || units_[at + 1].script || units_[at + 1].is_blank()) &&
           paragraph_.vocabulary.rules_version() >= 2;
  }

  // Where a word ends cannot be predicted, so each unit writes its word so far, and none branches.
  std::vector<Word> find_words() const {
    std::vector<Word> words(units_.size());
    size_t count = 0;
    Hash letters;
    bool is_plain = true;
    for (size_t at = 0; at < units_.size(); ++at) {
      const Unit& unit = units_[at];
      letters.add(unit.key);
      is_plain &= (unit.script != 0) & !unit.has_marks & !unit.follows_wrap;
      words[count] = {uint32_t(at + 1), letters.finish(), is_plain};
      const bool ends = scores_[at + 1] > 0;
      letters = ends ? Hash() : letters;
      is_plain |= ends;
      count += ends;
    }
    words.resize(count);
    return words;
  }

  // The entries of the user's lexicon, in units: from the left, and the longest where several
  // start.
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
        if (words.may_be_phrase(hash) && doubt < kEntryDoubt * int(last - first) &&
            !units_[last].is_blank() &&
            words.contains(paragraph_.unwrapped(units_[first].start, units_[last].end))) {
          end = last + 1;
        }
      }
      if (end) {
        entries.push_back({first, end});
        std::fill(&scores_[first], &scores_[end], 0);
        scores_[first] = scores_[end] = kCertain;
      }
      first = std::max(end, first + 1);
    }
    return entries;
  }

  void describe(size_t first, const Word& word, RawToken& token) const {
    const size_t end = word.end;
    token.start = units_[first].start;
    token.end = units_[end - 1].end;
    token.shape = units_[first].shape;
    token.length = uint8_t(std::min<size_t>(end - first - 1 + units_[first].length, 255));
    token.key = word.key;
    if (word.is_plain) return;
    bool is_letters = true;
    for (size_t at = first; at < end; ++at) {
      const Unit& unit = units_[at];
      is_letters &= unit.script && !unit.has_marks;
      token.is_wrapped |= unit.follows_wrap && at > first;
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
  std::vector<int16_t> scores_;  // for the gap before each unit, and after the last
};

// Elsewhere a wrap may stand for a space.
bool may_be_one_word(const Unit& a, const Unit& b) {
  return (a.script || b.script) && a.shape <= Shape::kCode && b.shape <= Shape::kCode;
}

}  // namespace

void cut_words(Paragraph& paragraph) { WordCutter(paragraph).run(); }

void mend_wrapped_words(Paragraph& paragraph, std::vector<size_t>& line_ends) {
  if (!paragraph.has_line_breaks) return;
  std::vector<Unit>& units = paragraph.units;
  std::vector<RawToken>& tokens = paragraph.tokens;
  auto meant = line_ends.begin();
  size_t kept = 0;
  for (size_t at = 0; at < units.size(); ++at) {
    Unit unit = units[at];
    if (unit.is_blank() && unit.length) {
      while (meant != line_ends.end() && tokens[*meant].start < unit.end) ++meant;
      unit.length = meant != line_ends.end() && tokens[*meant].start == unit.end;
      if (!unit.length && may_be_one_word(units[kept - 1], units[at + 1])) {
        paragraph.wraps.push_back({unit.start, unit.end});
        units[at + 1].follows_wrap = true;
        continue;
      }
    }
    units[kept++] = unit;
  }
  units.resize(kept);
  if (!paragraph.wraps.empty()) {
    cut_words(paragraph);
    line_ends.clear();
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].gap == Gap::kLine) line_ends.push_back(at);
    }
  }
}

}  // namespace hinshi
