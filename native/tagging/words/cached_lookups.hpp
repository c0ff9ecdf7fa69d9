// Two tiny caches inside a word's record: its settled analysis for each pair that it has had, and
// its lemma for each analysis. They save a lookup in the model's large tables for most tokens.
//
// When a cache is full, only its last entry is replaced, since the first entries are likely to be
// the word's most frequent.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/padded_text.hpp"
#include "tagging/settled_analyses.hpp"

namespace hinshi {

class AnalysisCache {
 public:
  explicit AnalysisCache(Key word_key) : word_key_(word_key) { pairs_.fill(kNoPair); }

  // Returns the settled analysis, or kUndecided if the head must choose.
  Analysis of(Pair pair, const SettledAnalyses& table) {
    // Compute the index of the pair by a sum, since the CPU could not predict a search's branches.
    size_t index = 0;
    for (size_t other = 1; other < kCount; ++other) index += pairs_[other] == pair ? other : 0;
    if (pairs_[index] != pair) {
      index = std::find(pairs_.begin(), pairs_.end() - 1, kNoPair) - pairs_.begin();
      pairs_[index] = pair;
      analyses_[index] = table.find(word_key_, pair);
    }
    return analyses_[index];
  }

 private:
  static constexpr size_t kCount = 3;

  Key word_key_;
  std::array<Pair, kCount> pairs_;
  std::array<Analysis, kCount> analyses_{};
};

// Holds two lemmas, each with up to four analyses that it applies to.
class LemmaCache {
 public:
  // A lemma in 16 bytes: its text, or a marker in place of the size.
  class Lemma {
   public:
    static constexpr size_t kMaxSize = PaddedText::kReadAhead - 1;

    // Returns nothing if the lemma is too long to cache. A long one is fine if it equals the form.
    static std::optional<Lemma> of(std::string_view text, std::string_view form) {
      if (text.size() > kMaxSize) {
        return text == form ? std::optional(Lemma(kSameAsForm)) : std::nullopt;
      }
      Lemma lemma(static_cast<uint8_t>(text.size()));
      text.copy(lemma.bytes_.data(), text.size());
      return lemma;
    }
    static Lemma context_dependent() { return Lemma(kContextDependent); }
    Lemma() = default;

    bool has_text() const { return size_ <= kMaxSize; }
    PaddedText text() const { return PaddedText({reinterpret_cast<const char*>(this), size_}); }
    // A lemma without text is either the word itself, or depends on the word's neighbours.
    bool is_same_as_form() const { return size_ == kSameAsForm; }

    bool operator==(const Lemma& other) const {
      return size_ == other.size_ && bytes_ == other.bytes_;
    }

   private:
    static constexpr uint8_t kSameAsForm = 254;
    static constexpr uint8_t kContextDependent = 255;

    explicit Lemma(uint8_t size) : size_(size) {}

    std::array<char, kMaxSize> bytes_{};
    uint8_t size_ = 0;
  };

  LemmaCache() {
    for (Analyses& analyses : analyses_) analyses.fill(kUndecided);
  }

  // Returns null if the lemma is not cached.
  const Lemma* find(Analysis analysis) const {
    const bool is_first = has(analyses_[0], analysis);
    const bool is_second = has(analyses_[1], analysis);
    // This runs for every token, and the CPU could not predict a branch on which entry matches.
    return (is_first | is_second) ? &lemmas_[is_second] : nullptr;
  }

  void add(Analysis analysis, const Lemma& lemma) {
    const bool is_empty = analyses_[0][0] == kUndecided;
    const size_t index = is_empty || lemmas_[0] == lemma ? 0 : 1;
    Analyses& analyses = analyses_[index];
    if (!(lemmas_[index] == lemma)) analyses.fill(kUndecided);
    lemmas_[index] = lemma;
    const auto free_or_last = std::find(analyses.begin(), analyses.end() - 1, kUndecided);
    *free_or_last = analysis;
  }

 private:
  using Analyses = std::array<Analysis, 4>;  // kUndecided marks a free entry.

  // Compares all four 16-bit lanes at once. The exclusive or turns a matching lane into 0, and
  // subtracting 1 from 0 sets a top bit that was clear before.
  static bool has(const Analyses& analyses, Analysis wanted) {
    constexpr uint64_t kOnes = 0x0001000100010001;
    constexpr uint64_t kTopBits = kOnes << 15;
    uint64_t lanes;
    std::memcpy(&lanes, analyses.data(), sizeof lanes);
    lanes ^= wanted * kOnes;
    return ((lanes - kOnes) & ~lanes & kTopBits) != 0;
  }

  std::array<Analyses, 2> analyses_;
  std::array<Lemma, 2> lemmas_;
};

struct CachedLookups {
  explicit CachedLookups(Key word_key) : analyses(word_key) {}

  AnalysisCache analyses;
  LemmaCache lemmas;
};

}  // namespace hinshi
