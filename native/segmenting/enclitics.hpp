// Splits off pronouns that are attached to a verb: "dámelo" is "da", "me" and "lo". Unlike "'s",
// they cannot be recognized by their letters alone, and the verb's spelling may change.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "segmenting/vocabulary.hpp"

namespace hinshi {

// Returns the words of a token that is not in the vocabulary, or nothing if it is a single word.
std::vector<std::string> split_enclitics(const Vocabulary& vocabulary, std::string_view token);

}  // namespace hinshi
