// The attributes of a word's spelling: its form, affixes, shape and so on, each hashed to a key.
// Training calls this same code. The keys are stored in models, so they are part of the format.
#pragma once

#include <array>
#include <string_view>

#include "core/hash.hpp"
#include "core/normal_form.hpp"

namespace hinshi {

// Models refer to attributes by number, so new ones go at the end.
enum Attribute : uint32_t {
  kForm,     // Simplified, so that all addresses are alike, as are numbers and runs of punctuation.
  kLower,    // The same, in lower case.
  kPrefix1,  // Prefixes of 1 to 4 characters.
  kSuffix1 = kPrefix1 + 4,  // Suffixes of 1 to 6 characters.
  kShape = kSuffix1 + 6,    // "Xxx" for "London", "dd.d" for "12.5".
  kLength,
  kAllUpper,
  kAllLower,
  kInitialCapital,
  kOneInnerCapital,
  kInnerCapitals,
  kHasPeriod,
  kHasDigit,
  kHasHyphen,
  // These two come from the model and the decoder, not from the spelling.
  kAmbiguityClass,
  kPredictedTag,
  kAttributeCount
};

inline constexpr std::array<const char*, kAttributeCount> kAttributeNames = {
    "form",           "lower",           "prefix1",
    "prefix2",        "prefix3",         "prefix4",
    "suffix1",        "suffix2",         "suffix3",
    "suffix4",        "suffix5",         "suffix6",
    "shape",          "length",          "all_upper",
    "all_lower",      "initial_capital", "one_inner_capital",
    "inner_capitals", "has_period",      "has_digit",
    "has_hyphen",     "ambiguity",       "tag"};

// A key is kNoKey if the word lacks the attribute: a flag is off, or an affix is longer than it.
using Attributes = std::array<Key, kAttributeCount>;

// The key of every attribute of the boundary word, which pads the ends of a sentence.
constexpr Key kBoundaryKey = 1;
// The ambiguity class of a word that training did not see.
constexpr Key kUnseenKey = 2;
// The key of a predicted tag is this plus the number of its pair.
constexpr Key kFirstTagKey = 3;

Attributes attributes_of(std::string_view word, const NormalForm& normal_form);

}  // namespace hinshi
