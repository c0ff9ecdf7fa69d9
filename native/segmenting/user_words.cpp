#include "segmenting/user_words.hpp"

#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// Finds the user's phrases in a paragraph. A match may not split a word or a number.
class PhraseFinder {
 public:
  explicit PhraseFinder(const Paragraph& paragraph)
      : paragraph_(paragraph), pieces_(paragraph.pieces) {}

  // Returns the end of the longest phrase that starts at `first`, including any clitic, or 0.
  size_t longest_match(size_t first) const {
    const UserWords& words = paragraph_.user_words;
    size_t longest = 0;
    Hash hash;
    hash.add(words.key_of(paragraph_.text, pieces_[first]));
    for (size_t last = first + 1; last < pieces_.size(); ++last) {
      if (!words.may_start_phrase(hash.add(words.key_of(paragraph_.text, pieces_[last])))) break;
      if (!words.may_be_phrase(hash) || !can_start(first)) continue;
      const size_t end = end_after(first, last);
      if (end && words.contains(paragraph_.unwrapped(pieces_[first].start, pieces_[last].end))) {
        longest = end;
      }
    }
    return longest;
  }

 private:
  const RawToken& before(size_t index) const { return pieces_.glued_before(index); }
  const RawToken& after(size_t index) const { return pieces_.glued_after(index); }

  // Whether the mark at `index` is inside "3.5", "U.S" or "snake_case".
  bool links(size_t index) const {
    const RawToken& left = before(index);
    const RawToken& mark = pieces_[index];
    const RawToken& right = after(index);
    if (!left.is_alphanumeric() || !right.is_alphanumeric()) return false;
    if (left.is(Shape::kNumber) && right.is(Shape::kNumber)) {
      return mark.is(Shape::kPeriod, Shape::kComma, Shape::kColon);
    }
    if (mark.is(Shape::kPeriod)) return left.length <= 2 && right.length == 1 && right.is_letters();
    return paragraph_.spelling(mark) == "_";
  }

  // Whether a phrase may start at this piece. It may follow a number, as "mg/dL" does in "5mg/dL".
  bool can_start(size_t first) const {
    if (!pieces_[first].is_glued()) return true;
    const bool is_clitic = before(first).is(Shape::kApostrophe) &&
                           before(first - 1).is_alphanumeric() &&
                           pieces_[first].is(Shape::kLower) && pieces_[first].length <= 2;
    return !is_clitic && !before(first).is_letters() && !links(first - 1) && !links(first);
  }

  // Returns the end of a match of the pieces from `first` to `last`, or 0 if it may not end there.
  size_t end_after(size_t first, size_t last) const {
    const RawToken& next = after(last);
    if (next.is(Shape::kNone)) return last + 1;
    if (links(last) || links(last + 1)) return 0;
    if (next.is_alphanumeric()) return pieces_[last].is_alphanumeric() ? 0 : last + 1;
    if (!next.is(Shape::kApostrophe) || !after(last + 1).is_letters()) return last + 1;
    // An apostrophe and letters follow. If they are a clitic, as in "New York's", include them.
    const size_t start = pieces_[first].start;
    const std::string_view text = paragraph_.text.substr(start, pieces_[last + 2].end - start);
    return start + paragraph_.vocabulary.clitic_start(text) == next.start ? last + 3 : 0;
  }

  const Paragraph& paragraph_;
  const TokenRange pieces_;
};

RawToken joined_entry(const Paragraph& paragraph, size_t first, size_t end) {
  RawToken entry = paragraph.pieces[first];
  for (size_t index = first + 1; index < end; ++index) entry.extend(paragraph.pieces[index]);
  // Later steps must not treat the entry as punctuation, or as an initial.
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
    size_t position = 0;
    skip_blanks(word, position);
    while (position < word.size()) {
      if (alphabet) {
        units.clear();
        alphabet->read(word, position, SIZE_MAX, units);
        for (const Unit& unit : units) keys.push_back(unit.key);
      } else {
        const RawToken piece = piece_at(word, position);
        keys.push_back(key_of(word, piece));
        position = piece.end;
      }
      skip_blanks(word, position);
    }
    if (keys.size() > 1) add_phrase(keys);
  };
  for (const EntryTable* table : {&lexicon->tags(), &lexicon->lemmas()}) table->for_each(add);
}

void UserWords::add_phrase(const std::vector<Key>& pieces) {
  if (!phrases_) {
    constexpr size_t kKeysPerEntry = 4;
    constexpr size_t kMinEntries = 256;
    const size_t entries =
        std::max({lexicon_->tags().size(), lexicon_->lemmas().size(), kMinEntries});
    phrases_.emplace(kKeysPerEntry * entries);
  }
  Hash hash;
  hash.add(pieces[0]);
  for (size_t index = 1; index < pieces.size(); ++index) {
    phrases_->add(hash.add(pieces[index]).finish());
  }
  phrases_->add(whole_phrase_key(hash));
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
  for (size_t index = 1; index < pieces.size(); ++index) {
    paragraph.user_words.prefetch_start(Hash().add(pieces[index - 1].key).add(pieces[index].key));
  }
  std::vector<RawToken>& joined = paragraph.tokens;  // This is still free, so reuse its memory.
  joined.clear();
  size_t copied = 0;
  for (size_t index = 0; index < pieces.size();) {
    const size_t end = finder.longest_match(index);
    if (end == 0) {
      ++index;
      continue;
    }
    joined.insert(joined.end(), pieces.begin() + copied, pieces.begin() + index);
    joined.push_back(joined_entry(paragraph, index, end));
    while (++index < end) {
      if (pieces[index].gap >= Gap::kLine) move_wrap_to(pieces, end);
    }
    copied = end;
  }
  if (copied == 0) return;
  joined.insert(joined.end(), pieces.begin() + copied, pieces.end());
  pieces.swap(joined);
}

}  // namespace hinshi
