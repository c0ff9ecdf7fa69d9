// The lemmas of a batch of tagged sentences.
#pragma once

#include <vector>

#include "lemmas/lemmatiser.hpp"
#include "tagging/lexicon.hpp"

namespace hinshi {

// Adds a lemma for each word: the lexicon's, or else the lemmatiser's, or else the word itself.
// Either may be null. Every word must lie in a sentence.
void add_lemmas(const Sentences& words, const std::vector<Analysis>& analyses,
                const Lexicon* lexicon, const Lemmatiser* lemmatiser, Sentences& lemmas);

}  // namespace hinshi
