// Pronouns that are written onto a verb: "dámelo" is "da me lo", and "dão-se" is "dão se".
// Unlike "'s", they cannot be told by their letters alone, and the words need not be slices.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "segmenting/vocabulary.hpp"

namespace hinshi {

// The words of a token that the vocabulary lacks, or none if it is one word.
std::vector<std::string> split_enclitics(const Vocabulary& vocabulary, std::string_view token);

}  // namespace hinshi
