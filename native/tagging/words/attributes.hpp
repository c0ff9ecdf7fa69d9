// What the tagger reads off a word's spelling. Training uses this same code.
#pragma once

#include <array>
#include <string_view>

#include "core/hash.hpp"
#include "core/normal_form.hpp"

namespace hinshi {

// Models refer to attributes by number, so new ones go at the end.
enum Attribute : uint32_t {
  kForm,   // simplified: addresses, numbers and runs of punctuation are made alike
  kLower,  // the same in lower case
  kPrefix1,
  kSuffix1 = kPrefix1 + 4,
  kShape = kSuffix1 + 6,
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

// kNoKey where the word lacks the attribute: a flag that is off, an affix longer than the word.
using Attributes = std::array<Key, kAttributeCount>;

// Every attribute of the places before and after a sentence.
constexpr Key kBoundaryKey = 1;
// The ambiguity class of a word that training did not see.
constexpr Key kUnseenKey = 2;
// A predicted tag is this plus its pair's number.
constexpr Key kFirstTagKey = 3;

Attributes attributes_of(std::string_view word, const NormalForm& normal_form);

}  // namespace hinshi
