// Finds the ends of sentences. A quick test rules out most gaps between tokens. For the others,
// rules give a prior, and the classifier decides.
#include <algorithm>

#include "segmenting/segmenter.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr size_t kMaxEnclosing = 4;  // How many quotes, brackets and emoji may be at a gap.
constexpr size_t kMaxClosersWithFootnotes = 20;  // "[1][2]" alone is six tokens.
constexpr size_t kLookAhead = 16;                // In tokens.

// A summary of the current sentence, up to the gap in question.
struct SentenceSoFar {
  size_t first = 0;  // The index of its first token.
  int brackets = 0;  // How many are open.
  bool has_verb = false;
  bool has_lower = false;
  bool in_quotes = false;

  // This runs for every token, so it has no branches.
  void read(const RawToken& token) {
    const int opened = token.is(Shape::kOpen);
    const int closed = token.is(Shape::kClose) & (brackets > 0);
    brackets += opened - closed;
    has_verb |= token.word.is(WordInfo::kVerb);
    has_lower |= token.is(Shape::kLower);
    in_quotes ^= token.is(Shape::kQuote);
  }
};

// A summary of the tokens from a gap up to the next period, or up to kLookAhead tokens.
struct Lookahead {
  size_t length = 0;
  size_t verb_distance = 0;  // 1 if the first token is a verb, and 0 if none is.
  Shape end = Shape::kLower;

  Lookahead(const TokenRange& tokens, size_t index) {
    for (; length < kLookAhead; ++length) {
      const RawToken& token = tokens[index + length];
      if (token.is(Shape::kPeriod, Shape::kTerminal, Shape::kNone)) {
        end = token.shape;
        break;
      }
      if (!verb_distance && token.word.is(WordInfo::kVerb)) verb_distance = length + 1;
    }
  }
};

// A quick test of whether a sentence may end between two tokens. Most gaps fail it.
bool may_end(const RawToken& left, const RawToken& right) {
  const bool is_lower = right.is(Shape::kLower, Shape::kCaseless);
  const bool may_be_last =
      left.is(Shape::kPeriod, Shape::kTerminal, Shape::kEllipsis, Shape::kApostrophe, Shape::kQuote,
              Shape::kClose, Shape::kEmoji, Shape::kAddress) |
      left.has_period;
  if (is_lower && !may_be_last) return false;
  if (left.is(Shape::kComma) && !right.is_letters()) return false;
  // Hashtags and handles occur anywhere in a post.
  if (left.is(Shape::kHandle) || (right.is(Shape::kHandle) && left.is_alphanumeric())) return false;
  if (right.is(Shape::kPeriod, Shape::kTerminal, Shape::kComma, Shape::kColon, Shape::kSemicolon,
               Shape::kClose, Shape::kEmoji)) {
    return false;
  }
  return !right.is_glued() || (left.is_final_punctuation() && right.is_letters());
}

// The same test for a language without spaces or capitals. There a sentence may end at a space, or
// after final punctuation and any closing marks.
bool may_end_unspaced(std::string_view text, const TokenRange& tokens, size_t index,
                      const SentenceSoFar& so_far) {
  const RawToken& right = tokens[index];
  if (right.is_glued() && tokens[index - 1].is_alphanumeric()) return false;
  if (right.is_final_punctuation() || (right.is(Shape::kQuote) && so_far.in_quotes) ||
      right.is(Shape::kComma, Shape::kColon, Shape::kSemicolon, Shape::kClose, Shape::kEmoji)) {
    return false;
  }
  size_t last = index - 1;
  while (index - last < kMaxEnclosing &&
         tokens[last].is(Shape::kQuote, Shape::kClose, Shape::kEmoji)) {
    --last;
  }
  const RawToken& left = tokens[last];
  const RawToken& stem = tokens[last - 1];
  if (tokens[index - 1].is(Shape::kQuote) && so_far.in_quotes) return false;
  // Here a period follows a number or a word in a spaced script: "3.5", "No.1", "Dr. Ito", "Inc.".
  const bool has_closers = last + 1 < index;
  if (left.is(Shape::kPeriod) && !has_closers) {
    const bool is_abbreviation = stem.is_capitalized() && stem.length <= 4;
    return !right.is_glued() && !right.is(Shape::kLower) && !is_abbreviation;
  }
  // A file's extension, as in "資料.pdf".
  if (right.is_glued() && right.is(Shape::kLower) && text[right.start - 1] == '.') return false;
  if (left.is_final_punctuation()) return true;
  return !right.is_glued() && (left.is(Shape::kCaseless) || has_closers);
}

// Whether "Mary asked." or "Mr. Ito said to her" starts at `index`, after a quoted question.
bool starts_speech_tag(const Paragraph& paragraph, const TokenRange& tokens, size_t index) {
  constexpr size_t kMaxNameTokens = 3;
  size_t verb = index;
  while (verb - index < kMaxNameTokens && tokens[verb].is_capitalized()) ++verb;
  if (verb == index || !tokens[verb].is(Shape::kLower)) return false;
  const Vocabulary& vocabulary = paragraph.vocabulary;
  const auto is_hinted = [&](size_t token) {
    return vocabulary.has("?\" ", paragraph.spelling(tokens[token]));
  };
  const WordInfo name = tokens[index].word;
  if (name.is(WordInfo::kStarter) && !is_hinted(index)) return false;
  const bool is_verb = tokens[verb].word.is(WordInfo::kVerb);
  if (is_hinted(verb) || (!is_verb && is_hinted(verb + 1))) return true;
  // Any verb will do if the subject is a name and the clause ends soon. "Silence fell." has no
  // name.
  if (vocabulary.has_rare_words() && name.casing() == WordInfo::kSeenLower) return false;
  const size_t end = tokens[verb + 1].is(Shape::kLower) ? verb + 2 : verb + 1;
  return (is_verb || !tokens[verb].word.is_known()) &&
         tokens[end].is(Shape::kPeriod, Shape::kComma);
}

// Whether a token with a capital is a strong sign of a new sentence.
bool is_sentence_starter(const RawToken& token) {
  return token.is_capitalized() && token.word.is(WordInfo::kStarter) && !token.has_period;
}

// Returns the prior that a sentence ends after the abbreviation at `last`.
Prior abbreviation_prior(const Paragraph& paragraph, const TokenRange& tokens, size_t last,
                         size_t next, bool is_quoted) {
  const RawToken& left = tokens[last];
  const RawToken& right = tokens[next];
  const bool is_starter = is_sentence_starter(right);
  if (is_quoted && right.is_capitalized()) return kUsually;
  if (left.word.is(WordInfo::kTitle)) return is_starter ? kEven : kHardlyEver;

  // If "temp." is an abbreviation only because the sentence goes on, or because the user's lexicon
  // has it, no sentence ends here.
  if (right.is(Shape::kLower, Shape::kNumber, Shape::kCurrency)) {
    const auto is_hinted = [&](std::string_view following) {
      return paragraph.vocabulary.has(paragraph.spelling(left), " ", following);
    };
    const bool is_unlisted =
        left.is(Shape::kLower, Shape::kTitle) && !left.word.is(WordInfo::kAbbreviation);
    if (left.is_entry || is_unlisted || is_hinted("word") || is_hinted(paragraph.spelling(right))) {
      return kHardlyEver;
    }
  }
  // The number in "vol. 3." is not a list marker, since those have been found already.
  if (left.is(Shape::kLower) && right.is(Shape::kNumber) && tokens[next + 1].is(Shape::kPeriod)) {
    return kHardlyEver;
  }

  const bool is_common = right.is(Shape::kTitle) && right.word.casing() == WordInfo::kSeenLower;
  // A capital letter between a noun and a common word is not an initial: "in appendix B. Results".
  constexpr size_t kMinNounLength = 6;
  const RawToken& noun = tokens[last - 1];
  const bool follows_noun =
      noun.is(Shape::kLower) && noun.length >= kMinNounLength && !noun.word.is(WordInfo::kVerb);
  if (is_common && left.is(Shape::kInitial) && follows_noun) return kNearlyAlways;
  return usually(is_starter || (left.is(Shape::kLower) && is_common));
}

// Returns the prior that a sentence of edited prose ends between the tokens at `last` and `next`.
// `closer` and `opener` are the shapes of any quotes or brackets between them.
Prior sentence_end_prior(const Paragraph& paragraph, const TokenRange& tokens, size_t last,
                         size_t next, Shape closer, Shape opener) {
  const RawToken& left = tokens[last];
  const RawToken& right = tokens[next];
  const bool is_starter = is_sentence_starter(right);
  const bool is_quoted = closer == Shape::kQuote || closer == Shape::kApostrophe;
  // "Yahoo!" ends a sentence only if the next word clearly starts one.
  if (paragraph.vocabulary.has_version_2_rules() && left.is_letters() &&
      paragraph.text[left.end - 1] == '!') {
    return is_starter ? kNearlyAlways : kHardlyEver;
  }
  if (left.has_period) return abbreviation_prior(paragraph, tokens, last, next, is_quoted);

  const bool ends_quoted_question =
      left.is(Shape::kTerminal) && is_quoted && opener == Shape::kNone;
  if (ends_quoted_question &&
      (right.is(Shape::kLower) || starts_speech_tag(paragraph, tokens, next))) {
    return kHardlyEver;
  }
  // A speech tag in Spanish: "—¿Vienes? —preguntó ella."
  if (left.is(Shape::kTerminal, Shape::kEllipsis) && right.is(Shape::kDash)) {
    const RawToken& verb = tokens[next + 1];
    if (verb.is_glued() && verb.is(Shape::kLower) && paragraph.spelling(right) == "—") {
      return kHardlyEver;
    }
  }
  if (left.is(Shape::kPeriod, Shape::kTerminal)) return usually(!right.is(Shape::kLower));
  if (left.is(Shape::kComma, Shape::kColon) && opener != Shape::kNone) return kHardlyEver;
  return usually(left.is(Shape::kEmoji, Shape::kEllipsis) && is_starter);
}

// Returns the index of the last token before the gap at `index`. Closing quotes, brackets and emoji
// are skipped, if punctuation comes before them.
size_t last_before_closers(const Paragraph& paragraph, const TokenRange& tokens, size_t index,
                           size_t first) {
  const bool has_footnotes = paragraph.vocabulary.has_version_2_rules();
  const size_t max_closers = has_footnotes ? kMaxClosersWithFootnotes : kMaxEnclosing;
  size_t last = index - 1;
  while (last > first && index - last < max_closers &&
         tokens[last].is(Shape::kQuote, Shape::kApostrophe, Shape::kClose, Shape::kEmoji)) {
    const RawToken& previous = tokens[last - 1];
    const bool follows_period =
        has_footnotes && previous.has_period && tokens[last].is(Shape::kClose);
    if (previous.is_alphanumeric() && !follows_period) break;  // "U.S.²" ends with a period.
    --last;
  }
  return last;
}

// Packs the last `count` bytes of a word into a number.
uint64_t last_bytes(std::string_view word, size_t count) {
  uint64_t packed = 0;
  for (const char byte : word.substr(word.size() - std::min(count, word.size()))) {
    packed = (packed << 8) | uint8_t(byte);
  }
  return packed;
}

// Classifies the token before a gap. Most features mean one thing after a period, and another
// between two words, so they are combined with this.
int punctuation_kind(const RawToken& token) {
  if (token.has_period) return token.word.is(WordInfo::kTitle) ? 2 : 1;
  return token.is_punctuation() || token.is(Shape::kEmoji) ? int(token.shape) : 0;
}

// Decides whether a sentence ends before the token at `index`.
bool ends_before(const Paragraph& paragraph, const TokenRange& tokens, size_t index,
                 const SentenceSoFar& so_far) {
  const size_t last = last_before_closers(paragraph, tokens, index, so_far.first);
  size_t next = index;
  while (next - index < kMaxEnclosing &&
         tokens[next].is(Shape::kQuote, Shape::kApostrophe, Shape::kOpen)) {
    ++next;
  }
  const RawToken& left = tokens[last];
  const RawToken& left2 = tokens[last - 1];
  const RawToken& left3 = tokens[last - 2];
  const RawToken& right = tokens[next];
  const RawToken& right2 = tokens[next + 1];
  const RawToken& right3 = tokens[next + 2];
  const RawToken& opening = tokens[so_far.first];
  const Shape closer = last + 1 < index ? tokens[index - 1].shape : Shape::kNone;
  const Shape opener = next > index ? tokens[index].shape : Shape::kNone;
  const Prior prior = sentence_end_prior(paragraph, tokens, last, next, closer, opener);
  // Treebanks have too few such cases to improve on the rule, and enough noise to spoil it.
  if (prior == kHardlyEver) return false;
  const Lookahead ahead(tokens, next);
  const int length_so_far = bucket(index - so_far.first, 2, 3, 4, 6, 9, 15);
  const int length_ahead = bucket(ahead.length, 1, 2, 3, 5, 9, kLookAhead);
  const int mark = punctuation_kind(left);
  const uint64_t gap = pack(mark, right.is_capitalized() ? Shape::kTitle : right.shape);
  const uint64_t left_case = pack(left.shape, left.word.casing());
  const uint64_t right_case = pack(right.shape, right.word.casing());

  Features features(Question::kSentenceEnd, prior);
  features.add<0>(gap, pack(closer, opener, tokens[index].is_glued()));
  features.add<1>(pack(mark, closer, opener, so_far.in_quotes, so_far.brackets > 0));
  features.add<2>(mark, right_case);
  features.add<3>((left_case << 16) | right_case);
  features.add<4>(left.key);
  features.add<5>(left.key, right.shape);
  features.add<6>(right.key, right.shape);
  features.add<7>(right.key, gap);
  features.add<8>(left2.key, mark);
  features.add<9>(right2.key, gap);
  features.add<10>(left.key, right.key);
  features.add<11>(left2.key, left.key);
  features.add<12>(right.key, right2.key);
  features.add<13>(pack(left.word.tag, left.shape), right_case);
  features.add<14>(pack(right.word.tag, right.shape), left_case);
  features.add<15>(pack(left.word.tag, right.word.tag, right.shape));
  features.add<16>(pack(left2.word.tag, left.word.tag), gap);
  features.add<17>(pack(right.word.tag, right2.word.tag), gap);
  features.add<18>(pack(right.word.tag, right2.word.tag, right3.word.tag, closer));
  features.add<19>(pack(left2.shape, left.shape, right.shape, right2.shape));
  features.add<20>(pack(left3.shape, left2.shape, left.shape, right.shape));
  features.add<21>(pack(left.shape, right.shape, right2.shape, right3.shape));
  features.add<22>(pack(mark, right2.shape, right2.word.casing()), right_case);
  features.add<23>(
      pack(mark, left2.shape, left2.word.casing(), left2.length == 1, left.is_glued()));
  features.add<24>(pack(length_so_far, so_far.has_verb, so_far.has_lower), gap);
  features.add<25>(pack(length_ahead, ahead.end, ahead.verb_distance > 0), gap);
  features.add<26>(pack(so_far.has_verb, bucket(ahead.verb_distance, 1, 2, 3, 4, 6), mark),
                   right_case);
  features.add<27>(pack(length_so_far, left.shape, opening.shape, mark));
  features.add<28>(
      pack(opening.shape, so_far.has_lower, tokens[tokens.size() - 1].is_final_punctuation()), gap);
  features.add<29>(opening.key, pack(mark, length_so_far > 2));
  features.add<30>(right.key, pack(length_ahead > 2, ahead.end));
  features.add<31>(left.key, length_so_far > 2);
  features.add<32>(
      pack(left.key == right.key, opening.key == right.key, left2.key == right.key, mark));
  features.add<33>(pack(mark, opening.word.tag, so_far.has_verb, length_so_far > 2));
  features.add<34>(left3.key, mark);
  features.add<35>(right3.key, gap);
  features.add<36>(opening.key, left.key);
  features.add<37>(pack(left3.word.tag, left2.word.tag, left.word.tag, right.is_capitalized()));
  features.add<38>(pack(mark, tokens[so_far.first - 1].shape, length_so_far, right.shape));
  features.add<39>(pack(mark, left.word.tag));
  if (paragraph.vocabulary.has_version_2_rules()) {
    const RawToken& previous = tokens[index - 1];
    features.add<40>(last_bytes(paragraph.spelling(previous), 2), right.is_capitalized());
    features.add<41>(last_bytes(paragraph.spelling(right), 3), right.is_capitalized());
    features.add<42>(right.key, pack(right.shape, previous.is_capitalized()));
  }
  return paragraph.ask(features, tokens[index].start);
}

// Marks the sentence starts among the tokens [first, end), which have no intended line break.
void split_tokens(Paragraph& paragraph, size_t first, size_t end,
                  const std::vector<ListMarker>& markers) {
  const TokenRange tokens(&paragraph.tokens[first], end - first);
  auto next_marker =
      std::partition_point(markers.begin(), markers.end(),
                           [&](const ListMarker& marker) { return marker.end <= first; });
  // No sentence ends inside a list marker, or right after one.
  const auto follows_marker = [&](size_t token) {
    while (next_marker != markers.end() && next_marker->end < token) ++next_marker;
    return next_marker != markers.end() && next_marker->first < token;
  };
  const bool is_unspaced = paragraph.is_unspaced();
  SentenceSoFar so_far;
  for (size_t index = 1; index < tokens.size(); ++index) {
    so_far.read(tokens[index - 1]);
    const auto is_candidate = [&] {
      return is_unspaced ? may_end_unspaced(paragraph.text, tokens, index, so_far)
                         : may_end(tokens[index - 1], tokens[index]);
    };
    const bool is_forced =
        tokens[index].starts_sentence || index - so_far.first >= Segmenter::kMaxSentenceTokens;
    if (is_forced || (is_candidate() && !follows_marker(first + index) &&
                      ends_before(paragraph, tokens, index, so_far))) {
      paragraph.tokens[first + index].starts_sentence = true;
      so_far = {index};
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
  for (const size_t line_start : line_ends) {
    split_tokens(paragraph, first, line_start, markers);
    paragraph.tokens[line_start].starts_sentence = true;
    first = line_start;
  }
  split_tokens(paragraph, first, paragraph.tokens.size(), markers);
}

}  // namespace hinshi
