#include "segmenting/user_words.hpp"

#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// Finds where a phrase starts and ends without cutting a word or a number in two.
class PhraseFinder {
 public:
  explicit PhraseFinder(const Paragraph& paragraph)
      : paragraph_(paragraph), pieces_(paragraph.pieces) {}

  // One past the last piece of the longest phrase that starts at `first`, with its clitic, or 0.
  size_t longest(size_t first) const {
    const UserWords& words = paragraph_.user_words;
    size_t longest = 0;
    Hash hash;
    UserWords::add(hash, paragraph_.text, pieces_[first]);
    for (size_t last = first + 1; words.may_be(UserWords::kStart, hash) && last < pieces_.size();
         ++last) {
      UserWords::add(hash, paragraph_.text, pieces_[last]);
      if (!words.may_be(UserWords::kWhole, hash) || !can_start(first)) continue;
      const size_t end = end_after(first, last);
      if (end && words.contains(paragraph_.unwrapped(pieces_[first].start, pieces_[last].end)))
        longest = end;
    }
    return longest;
  }

 private:
  const RawToken& before(size_t at) const {
    return pieces_[at].is_glued() ? pieces_[at - 1] : kNoToken;
  }
  const RawToken& after(size_t at) const {
    return pieces_[at + 1].is_glued() ? pieces_[at + 1] : kNoToken;
  }

  // Whether the mark at `at` is inside "3.5", "U.S" or "snake_case".
  bool links(size_t at) const {
    const RawToken &left = before(at), &mark = pieces_[at], &right = after(at);
    if (!left.is_alphanumeric() || !right.is_alphanumeric()) return false;
    if (left.is(Shape::kNumber) && right.is(Shape::kNumber))
      return mark.is(Shape::kStop, Shape::kComma, Shape::kColon);
    if (mark.is(Shape::kStop)) return left.length <= 2 && right.length == 1 && right.is_letters();
    return paragraph_.spelling(mark) == "_";
  }

  // A unit may follow its number: "5mg/dL".
  bool can_start(size_t first) const {
    if (!pieces_[first].is_glued()) return true;
    return !before(first).is_letters() && !links(first - 1) && !links(first);
  }

  size_t end_after(size_t first, size_t last) const {
    const RawToken& next = after(last);
    if (next.is(Shape::kNone)) return last + 1;
    if (links(last) || links(last + 1)) return 0;
    if (next.is_alphanumeric()) return pieces_[last].is_alphanumeric() ? 0 : last + 1;
    if (!next.is(Shape::kApostrophe) || !after(last + 1).is_letters()) return last + 1;
    const size_t start = pieces_[first].start;
    const std::string_view text = paragraph_.text.substr(start, pieces_[last + 2].end - start);
    return start + paragraph_.vocabulary.clitic_start(text) == next.start ? last + 3 : 0;
  }

  const Paragraph& paragraph_;
  const TokenRange pieces_;
};

RawToken joined_entry(const Paragraph& paragraph, size_t first, size_t end) {
  RawToken entry = paragraph.pieces[first];
  for (size_t at = first + 1; at < end; ++at) entry.extend(paragraph.pieces[at]);
  // Its marks are no punctuation, and it is no mere initial.
  if (!entry.is_alphanumeric()) entry.shape = Shape::kSymbol;
  if (entry.is(Shape::kInitial)) entry.shape = Shape::kTitle;
  entry.key = token_key(paragraph.spelling(entry));
  entry.word = paragraph.vocabulary.find(entry.key);
  entry.is_entry = true;
  return entry;
}

}  // namespace

UserWords::UserWords(const Lexicon* lexicon)
    : lexicon_(lexicon && !lexicon->empty() ? lexicon : nullptr) {
  if (!lexicon_) return;
  const auto add_phrase = [&](const EntryTable::Entry& entry) {
    Hash hash;
    size_t at = 0;
    skip_blanks(entry.word, at);
    for (bool is_first = true; at < entry.word.size(); is_first = false) {
      RawToken piece;
      piece.start = uint32_t(at);
      scan_piece(entry.word, piece);
      add(hash, entry.word, piece);
      skip_blanks(entry.word, at = piece.end);
      const Extent extent = at < entry.word.size() ? kStart : kWhole;
      if (is_first && extent == kWhole) return;
      if (filter_.empty()) {
        size_t size = 256;
        while (2 * size < lexicon->tags().size() + lexicon->lemmas().size()) size *= 2;
        filter_.resize(size);
      }
      filter_[place_of(hash)] |= bits_of(extent, hash);
    }
  };
  lexicon->tags().for_each(add_phrase);
  lexicon->lemmas().for_each(add_phrase);
}

Key UserWords::composed_key(std::string_view text, const RawToken& piece) {
  std::string buffer;
  return token_key(plain_spelling(text.substr(piece.start, piece.end - piece.start), buffer));
}

void join_entries(Paragraph& paragraph) {
  if (!paragraph.user_words.has_phrases()) return;
  const PhraseFinder finder(paragraph);
  std::vector<RawToken>& pieces = paragraph.pieces;
  std::vector<RawToken>& joined = paragraph.tokens;  // not yet in use
  joined.clear();
  size_t copied = 0;
  for (size_t at = 0; at < pieces.size();) {
    const size_t end = finder.longest(at);
    if (end == 0) {
      ++at;
      continue;
    }
    joined.insert(joined.end(), pieces.begin() + copied, pieces.begin() + at);
    joined.push_back(joined_entry(paragraph, at, end));
    while (++at < end) {
      if (pieces[at].gap >= Gap::kLine) move_wrap_to(pieces, end);
    }
    copied = end;
  }
  if (copied == 0) return;
  joined.insert(joined.end(), pieces.begin() + copied, pieces.end());
  pieces.swap(joined);
}

}  // namespace hinshi
