#include <algorithm>

#include "segmenting/segmenter.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr size_t kMostEnclosing = 4;             // quotes, brackets and emoji around a gap
constexpr size_t kMaxClosersWithFootnotes = 20;  // "[1][2]" is six
constexpr size_t kLookAhead = 16;

// What has been read of the current sentence.
struct SentenceSoFar {
  size_t first = 0;
  int brackets = 0;
  bool has_verb = false, has_lower = false, in_quotes = false;

  void read(const RawToken& token) {
    brackets += token.is(Shape::kOpen) - (token.is(Shape::kClose) & (brackets > 0));
    has_verb |= token.word.is(WordInfo::kVerb);
    has_lower |= token.is(Shape::kLower);
    in_quotes ^= token.is(Shape::kQuote);
  }
};

// What lies between a gap and the next full stop.
struct Lookahead {
  size_t length = 0, verb_distance = 0;
  Shape end = Shape::kLower;

  Lookahead(const TokenRange& tokens, size_t at) {
    for (; length < kLookAhead; ++length) {
      const RawToken& token = tokens[at + length];
      if (token.is(Shape::kStop, Shape::kTerminal, Shape::kNone)) {
        end = token.shape;
        break;
      }
      if (!verb_distance && token.word.is(WordInfo::kVerb)) verb_distance = length + 1;
    }
  }
};

// Most gaps are plainly inside a sentence, and are not worth the question.
bool may_end(const RawToken& a, const RawToken& b) {
  const bool is_small = b.is(Shape::kLower, Shape::kCaseless);
  const bool may_stop = a.is(Shape::kStop, Shape::kTerminal, Shape::kEllipsis, Shape::kApostrophe,
                             Shape::kQuote, Shape::kClose, Shape::kEmoji, Shape::kAddress) |
                        a.has_stop;
  if (is_small && !may_stop) return false;
  if (a.is(Shape::kComma) && !b.is_letters()) return false;
  // Hashtags and handles stand anywhere in a post.
  if (a.is(Shape::kHandle) || (b.is(Shape::kHandle) && a.is_alphanumeric())) return false;
  if (b.is(Shape::kStop, Shape::kTerminal, Shape::kComma, Shape::kColon, Shape::kSemicolon,
           Shape::kClose, Shape::kEmoji)) {
    return false;
  }
  return !b.is_glued() || (a.is_final_mark() && b.is_letters());
}

// The same without spaces or capitals: after a final mark and all that closes, or at a space.
bool may_end_unspaced(std::string_view text, const TokenRange& tokens, size_t at,
                      const SentenceSoFar& past) {
  const RawToken& b = tokens[at];
  if (b.is_glued() && tokens[at - 1].is_alphanumeric()) return false;
  if (b.is_final_mark() || (b.is(Shape::kQuote) && past.in_quotes) ||
      b.is(Shape::kComma, Shape::kColon, Shape::kSemicolon, Shape::kClose, Shape::kEmoji)) {
    return false;
  }
  size_t last = at - 1;
  while (at - last < kMostEnclosing && tokens[last].is(Shape::kQuote, Shape::kClose, Shape::kEmoji))
    --last;
  const RawToken &a = tokens[last], &stem = tokens[last - 1];
  if (tokens[at - 1].is(Shape::kQuote) && past.in_quotes) return false;
  // Here a stop follows a number or a spaced script: "3.5", "No.1", "Dr. Ito", "Inc.".
  if (a.is(Shape::kStop) && last + 1 == at) {
    return !b.is_glued() && !b.is(Shape::kLower) && !(stem.is_capitalised() && stem.length <= 4);
  }
  // A file's extension, as in "資料.pdf".
  if (b.is_glued() && b.is(Shape::kLower) && text[b.start - 1] == '.') return false;
  return a.is_final_mark() || (!b.is_glued() && (a.is(Shape::kCaseless) || last + 1 < at));
}

// "Mary asked." or "Mr. Ito said to her" after a quoted question.
bool names_speaker(const Paragraph& paragraph, const TokenRange& tokens, size_t at) {
  size_t verb = at;
  while (verb - at < 3 && tokens[verb].is_capitalised()) ++verb;
  if (verb == at || !tokens[verb].is(Shape::kLower)) return false;
  const Vocabulary& vocabulary = paragraph.vocabulary;
  const auto is_hinted = [&](size_t token) {
    return vocabulary.has("?\" ", paragraph.spelling(tokens[token]));
  };
  const WordInfo name = tokens[at].word;
  if (name.is(WordInfo::kStarter) && !is_hinted(at)) return false;
  const bool is_verb = tokens[verb].word.is(WordInfo::kVerb);
  if (is_hinted(verb) || (!is_verb && is_hinted(verb + 1))) return true;
  // Any verb will do where a name and little else follows, but not in "Silence fell."
  if (vocabulary.has_rare_words() && name.casing() == WordInfo::kSeenLower) return false;
  const size_t end = verb + 1 + tokens[verb + 1].is(Shape::kLower);
  return (is_verb || !tokens[verb].word.tag) && tokens[end].is(Shape::kStop, Shape::kComma);
}

// What edited prose does between `a` and the token at `next`, with any quotes between them.
Prior prior_of(const Paragraph& paragraph, const TokenRange& tokens, size_t last, size_t next,
               Shape closer, Shape opener) {
  const RawToken &a = tokens[last], &b = tokens[next];
  const bool is_starter = b.is_capitalised() && b.word.is(WordInfo::kStarter) && !b.has_stop;
  const bool is_quoted = closer == Shape::kQuote || closer == Shape::kApostrophe;
  const bool is_version_2 = paragraph.vocabulary.rules_version() >= 2;
  // "Yahoo!" ends a sentence only where the next word plainly starts one.
  if (is_version_2 && a.is_letters() && paragraph.text[a.end - 1] == '!') {
    return is_starter ? kNearlyAlways : kHardlyEver;
  }
  if (a.has_stop) {
    if (is_quoted && b.is_capitalised()) return kUsually;
    if (a.word.is(WordInfo::kTitle)) return is_starter ? kEven : kHardlyEver;
    // What follows is all that made "temp." an abbreviation, or else the user did.
    const bool goes_on = b.is(Shape::kLower, Shape::kNumber, Shape::kCurrency);
    const auto is_hinted = [&](std::string_view next) {
      return paragraph.vocabulary.has(paragraph.spelling(a), " ", next);
    };
    const bool is_unlisted =
        a.is(Shape::kLower, Shape::kTitle) && !a.word.is(WordInfo::kAbbreviation);
    if (goes_on &&
        (a.is_entry || is_unlisted || is_hinted("word") || is_hinted(paragraph.spelling(b))))
      return kHardlyEver;
    // "vol. 3." starts no list, or its markers would have been found.
    if (a.is(Shape::kLower) && b.is(Shape::kNumber) && tokens[next + 1].is(Shape::kStop))
      return kHardlyEver;
    const bool is_common = b.is(Shape::kTitle) && b.word.casing() == WordInfo::kSeenLower;
    // A letter after a noun, and before a word that is no name, is no initial.
    const RawToken& noun = tokens[last - 1];
    if (is_common && a.is(Shape::kInitial) && noun.is(Shape::kLower) && noun.length > 5 &&
        !noun.word.is(WordInfo::kVerb))
      return kNearlyAlways;
    return usually(is_starter || (a.is(Shape::kLower) && is_common));
  }
  if (a.is(Shape::kTerminal) && is_quoted && opener == Shape::kNone &&
      (b.is(Shape::kLower) || names_speaker(paragraph, tokens, next))) {
    return kHardlyEver;
  }
  // A speech tag in Spanish: "—¿Vienes? —preguntó ella."
  const RawToken& verb = tokens[next + 1];
  if (a.is(Shape::kTerminal, Shape::kEllipsis) && b.is(Shape::kDash) && verb.is_glued() &&
      verb.is(Shape::kLower) && paragraph.spelling(b) == "—")
    return kHardlyEver;
  if (a.is(Shape::kStop, Shape::kTerminal)) return usually(!b.is(Shape::kLower));
  if (a.is(Shape::kComma, Shape::kColon) && opener != Shape::kNone) return kHardlyEver;
  return usually(a.is(Shape::kEmoji, Shape::kEllipsis) && is_starter);
}

// The token before the gap at `at`, or the mark before the quotes, brackets and emoji there.
size_t last_before_closers(const Paragraph& paragraph, const TokenRange& tokens, size_t at,
                           size_t first) {
  const bool has_footnotes = paragraph.vocabulary.rules_version() >= 2;
  const size_t max_closers = has_footnotes ? kMaxClosersWithFootnotes : kMostEnclosing;
  size_t last = at - 1;
  while (last > first && at - last < max_closers &&
         tokens[last].is(Shape::kQuote, Shape::kApostrophe, Shape::kClose, Shape::kEmoji)) {
    const RawToken& previous = tokens[last - 1];
    const bool follows_stop = has_footnotes && previous.has_stop && tokens[last].is(Shape::kClose);
    if (previous.is_alphanumeric() && !follows_stop) break;  // "U.S.²" ends with a stop.
    --last;
  }
  return last;
}

// A word's ending, as a number.
uint64_t last_bytes(std::string_view word, size_t count) {
  uint64_t packed = 0;
  for (const char byte : word.substr(word.size() - std::min(count, word.size()))) {
    packed = packed << 8 | uint8_t(byte);
  }
  return packed;
}

bool ends_before(const Paragraph& paragraph, const TokenRange& tokens, size_t at,
                 const SentenceSoFar& past) {
  const size_t last = last_before_closers(paragraph, tokens, at, past.first);
  size_t next = at;
  while (next - at < kMostEnclosing &&
         tokens[next].is(Shape::kQuote, Shape::kApostrophe, Shape::kOpen)) {
    ++next;
  }
  const RawToken &a = tokens[last], &a2 = tokens[last - 1], &a3 = tokens[last - 2];
  const RawToken &b = tokens[next], &b2 = tokens[next + 1], &b3 = tokens[next + 2];
  const RawToken& opening = tokens[past.first];
  const Shape closer = last + 1 < at ? tokens[at - 1].shape : Shape::kNone;
  const Shape opener = next > at ? tokens[at].shape : Shape::kNone;
  const bool is_title = a.has_stop && a.word.is(WordInfo::kTitle);
  const Prior prior = prior_of(paragraph, tokens, last, next, closer, opener);
  // Training has too few of these to do better, and enough noise to do worse.
  if (prior == kHardlyEver) return false;
  const Lookahead ahead(tokens, next);
  const int behind = bucket(at - past.first, 2, 3, 4, 6, 9, 15);
  const int remaining = bucket(ahead.length, 1, 2, 3, 5, 9, kLookAhead);
  // The kind of gap: most features mean one thing after a full stop, and another between words.
  const int mark = a.has_stop                           ? 1 + is_title
                   : a.is_mark() || a.is(Shape::kEmoji) ? int(a.shape)
                                                        : 0;
  const uint64_t gap = pack(mark, b.is_capitalised() ? Shape::kTitle : b.shape);
  const uint64_t left = pack(a.shape, a.word.casing()), right = pack(b.shape, b.word.casing());

  Features features(Question::kSentenceEnd, prior);
  features.add<0>(gap, pack(closer, opener, tokens[at].is_glued()));
  features.add<1>(pack(mark, closer, opener, past.in_quotes, past.brackets > 0));
  features.add<2>(mark, right);
  features.add<3>(left << 16 | right);
  features.add<4>(a.key);
  features.add<5>(a.key, b.shape);
  features.add<6>(b.key, b.shape);
  features.add<7>(b.key, gap);
  features.add<8>(a2.key, mark);
  features.add<9>(b2.key, gap);
  features.add<10>(a.key, b.key);
  features.add<11>(a2.key, a.key);
  features.add<12>(b.key, b2.key);
  features.add<13>(pack(a.word.tag, a.shape), right);
  features.add<14>(pack(b.word.tag, b.shape), left);
  features.add<15>(pack(a.word.tag, b.word.tag, b.shape));
  features.add<16>(pack(a2.word.tag, a.word.tag), gap);
  features.add<17>(pack(b.word.tag, b2.word.tag), gap);
  features.add<18>(pack(b.word.tag, b2.word.tag, b3.word.tag, closer));
  features.add<19>(pack(a2.shape, a.shape, b.shape, b2.shape));
  features.add<20>(pack(a3.shape, a2.shape, a.shape, b.shape));
  features.add<21>(pack(a.shape, b.shape, b2.shape, b3.shape));
  features.add<22>(pack(mark, b2.shape, b2.word.casing()), right);
  features.add<23>(pack(mark, a2.shape, a2.word.casing(), a2.length == 1, a.is_glued()));
  features.add<24>(pack(behind, past.has_verb, past.has_lower), gap);
  features.add<25>(pack(remaining, ahead.end, ahead.verb_distance > 0), gap);
  features.add<26>(pack(past.has_verb, bucket(ahead.verb_distance, 1, 2, 3, 4, 6), mark), right);
  features.add<27>(pack(behind, a.shape, opening.shape, mark));
  features.add<28>(pack(opening.shape, past.has_lower, tokens[tokens.size() - 1].is_final_mark()),
                   gap);
  features.add<29>(opening.key, pack(mark, behind > 2));
  features.add<30>(b.key, pack(remaining > 2, ahead.end));
  features.add<31>(a.key, behind > 2);
  features.add<32>(pack(a.key == b.key, opening.key == b.key, a2.key == b.key, mark));
  features.add<33>(pack(mark, opening.word.tag, past.has_verb, behind > 2));
  features.add<34>(a3.key, mark);
  features.add<35>(b3.key, gap);
  features.add<36>(opening.key, a.key);
  features.add<37>(pack(a3.word.tag, a2.word.tag, a.word.tag, b.is_capitalised()));
  features.add<38>(pack(mark, tokens[past.first - 1].shape, behind, b.shape));
  features.add<39>(pack(mark, a.word.tag));
  if (paragraph.vocabulary.rules_version() >= 2) {
    const RawToken& previous = tokens[at - 1];
    features.add<40>(last_bytes(paragraph.spelling(previous), 2), b.is_capitalised());
    features.add<41>(last_bytes(paragraph.spelling(b), 3), b.is_capitalised());
    features.add<42>(b.key, pack(b.shape, previous.is_capitalised()));
  }
  return paragraph.ask(features, tokens[at].start);
}

// No sentence ends inside a list's marker, or straight after it.
void split_stretch(Paragraph& paragraph, size_t first, size_t stop,
                   const std::vector<ListMarker>& markers) {
  const TokenRange tokens(&paragraph.tokens[first], stop - first);
  auto marker = std::partition_point(markers.begin(), markers.end(),
                                     [&](const ListMarker& each) { return each.end <= first; });
  const auto follows_marker = [&](size_t token) {
    while (marker != markers.end() && marker->end < token) ++marker;
    return marker != markers.end() && marker->first < token;
  };
  const bool is_unspaced = paragraph.is_unspaced();
  SentenceSoFar past;
  for (size_t at = 1; at < tokens.size(); ++at) {
    past.read(tokens[at - 1]);
    if (tokens[at].starts_sentence || at - past.first >= Segmenter::kLongestSentence ||
        ((is_unspaced ? may_end_unspaced(paragraph.text, tokens, at, past)
                      : may_end(tokens[at - 1], tokens[at])) &&
         !follows_marker(first + at) && ends_before(paragraph, tokens, at, past))) {
      paragraph.tokens[first + at].starts_sentence = true;
      past = {at};
    }
  }
}

}  // namespace

void find_sentence_ends(Paragraph& paragraph, const std::vector<size_t>& line_ends) {
  const std::vector<ListMarker> markers = find_list_markers(paragraph);
  for (const ListMarker& marker : markers) {
    paragraph.tokens[marker.first].starts_sentence = marker.starts_sentence && marker.first > 0;
  }
  size_t first = 0;
  for (const size_t stop : line_ends) {
    split_stretch(paragraph, first, stop, markers);
    paragraph.tokens[first = stop].starts_sentence = true;
  }
  split_stretch(paragraph, first, paragraph.tokens.size(), markers);
}

}  // namespace hinshi
