// Speech in Japanese has no stop before its closing quote, so nothing else parts
// 「はい」「どうぞ」.
#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// One past the mark that closes the one at `at`, or else past the last token.
size_t quotation_end(const TokenRange& tokens, size_t at) {
  int depth = 0;
  do {
    if (tokens[at].is(Shape::kOpen)) ++depth;
    if (tokens[at].is(Shape::kClose)) --depth;
  } while (++at < tokens.size() && depth > 0);
  return at;
}

}  // namespace

void split_dialogue(Paragraph& paragraph) {
  if (paragraph.vocabulary.rules_version() < 2) return;
  const TokenRange tokens(paragraph.tokens);
  const auto opens_speech = [&](size_t at) {
    return tokens[at].is(Shape::kOpen) &&
           is_one_of(peek(paragraph.text, tokens[at].start), U"「｢“");
  };
  const auto starts_line = [&](size_t at) { return at == 0 || tokens[at].gap == Gap::kLine; };
  std::vector<size_t> turns;
  for (size_t at = 0; at < tokens.size();) {
    if (!opens_speech(at) || !(starts_line(at) || tokens[at - 1].is_final_mark())) {
      ++at;
      continue;
    }
    turns.clear();
    for (at = quotation_end(tokens, at); opens_speech(at); at = quotation_end(tokens, at)) {
      turns.push_back(at);
    }
    // If the line goes on, they are part of its sentence, as titles or quoted words are.
    if (at < tokens.size() && !starts_line(at)) continue;
    for (const size_t turn : turns) paragraph.tokens[turn].starts_sentence = true;
  }
}

}  // namespace hinshi
