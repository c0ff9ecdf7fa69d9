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
    hash.add(words.key_of(paragraph_.text, pieces_[first]));
    for (size_t last = first + 1; last < pieces_.size(); ++last) {
      if (!words.may_start_phrase(hash.add(words.key_of(paragraph_.text, pieces_[last])))) break;
      if (!words.may_be_phrase(hash) || !can_start(first)) continue;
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
    const bool is_clitic = before(first).is(Shape::kApostrophe) &&
                           before(first - 1).is_alphanumeric() &&
                           pieces_[first].is(Shape::kLower) && pieces_[first].length <= 2;
    return !is_clitic && !before(first).is_letters() && !links(first - 1) && !links(first);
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
  entry.key = paragraph.vocabulary.key(paragraph.spelling(entry));
  entry.word = paragraph.vocabulary.find(entry.key);
  entry.is_entry = true;
  return entry;
}

}  // namespace

UserWords::UserWords(const Lexicon* lexicon, const Alphabet* alphabet)
    : lexicon_(lexicon && !lexicon->empty() ? lexicon : nullptr) {
  if (!lexicon_) return;
  std::vector<Key> keys;
  std::vector<Unit> units;
  const auto add = [&](const EntryTable::Entry& entry) {
    const std::string_view word = entry.word;
    keys.clear();
    for (size_t at = 0; skip_blanks(word, at), at < word.size();) {
      if (alphabet) {
        units.clear();
        alphabet->read(word, at, SIZE_MAX, units);
        for (const Unit& unit : units) keys.push_back(unit.key);
      } else {
        const RawToken piece = piece_at(word, at);
        keys.push_back(key_of(word, piece));
        at = piece.end;
      }
    }
    if (keys.size() > 1) add_phrase(keys);
  };
  for (const EntryTable* table : {&lexicon->tags(), &lexicon->lemmas()}) table->for_each(add);
}

void UserWords::add_phrase(const std::vector<Key>& pieces) {
  if (!phrases_)
    phrases_.emplace(4 *
                     std::max({lexicon_->tags().size(), lexicon_->lemmas().size(), size_t{256}}));
  Hash hash;
  hash.add(pieces[0]);
  for (size_t at = 1; at < pieces.size(); ++at) phrases_->add(hash.add(pieces[at]).finish());
  phrases_->add(ended(hash));
}

Key UserWords::plain_key(std::string_view text, const RawToken& piece) const {
  std::string buffer;
  return token_key(
      lexicon_->plain_spelling(text.substr(piece.start, piece.end - piece.start), buffer));
}

void join_entries(Paragraph& paragraph) {
  if (!paragraph.user_words.has_phrases()) return;
  const PhraseFinder finder(paragraph);
  std::vector<RawToken>& pieces = paragraph.pieces;
  for (size_t at = 1; at < pieces.size(); ++at) {
    paragraph.user_words.prefetch_start(Hash().add(pieces[at - 1].key).add(pieces[at].key));
  }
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
