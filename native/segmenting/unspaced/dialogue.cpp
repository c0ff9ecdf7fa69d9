// Splits Japanese dialogue into sentences. Speech has no period before its closing quote, so no
// other rule would split 「はい」「どうぞ」.
#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// Returns the index after the quote that closes the one at `index`, or the number of tokens.
size_t quotation_end(const TokenRange& tokens, size_t index) {
  int depth = 0;
  do {
    if (tokens[index].is(Shape::kOpen)) ++depth;
    if (tokens[index].is(Shape::kClose)) --depth;
  } while (++index < tokens.size() && depth > 0);
  return index;
}

}  // namespace

void split_dialogue(Paragraph& paragraph) {
  if (!paragraph.vocabulary.has_version_2_rules()) return;
  const TokenRange tokens(paragraph.tokens);
  const auto opens_speech = [&](size_t index) {
    return tokens[index].is(Shape::kOpen) &&
           is_one_of(peek(paragraph.text, tokens[index].start), U"「｢“");
  };
  const auto starts_line = [&](size_t index) {
    return index == 0 || tokens[index].gap == Gap::kLine;
  };
  std::vector<size_t> turns;
  for (size_t index = 0; index < tokens.size();) {
    if (!opens_speech(index) || !(starts_line(index) || tokens[index - 1].is_final_punctuation())) {
      ++index;
      continue;
    }
    turns.clear();
    for (index = quotation_end(tokens, index); opens_speech(index);
         index = quotation_end(tokens, index)) {
      turns.push_back(index);
    }
    // If the line goes on, the quotations are part of its sentence, like titles or quoted words.
    if (index < tokens.size() && !starts_line(index)) continue;
    for (const size_t turn : turns) paragraph.tokens[turn].starts_sentence = true;
  }
}

}  // namespace hinshi
