// What has been looked up for a word under the tags that it has had. It lies in the word's record.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/padded_text.hpp"
#include "tagging/settled_analyses.hpp"

namespace hinshi {

// In both of these the earliest entries stay, since they are likely to be the word's commonest.
// The last one makes way when there is no room.

class KnownAnalyses {
 public:
  explicit KnownAnalyses(Key word_key) : word_key_(word_key) { pairs_.fill(kNoPair); }

  // kOpen if the head must choose.
  Analysis of(Pair pair, const SettledAnalyses& table) {
    // Counted, since a branch for each entry would be mispredicted.
    size_t at = 0;
    for (size_t other = 1; other < kCount; ++other) at += pairs_[other] == pair ? other : 0;
    if (pairs_[at] != pair) {
      at = std::find(pairs_.begin(), pairs_.end() - 1, kNoPair) - pairs_.begin();
      pairs_[at] = pair;
      analyses_[at] = table.find(word_key_, pair);
    }
    return analyses_[at];
  }

 private:
  static constexpr size_t kCount = 3;

  Key word_key_;
  std::array<Pair, kCount> pairs_;
  std::array<Analysis, kCount> analyses_{};
};

// Two lemmas, each with up to four analyses that have it.
class KnownLemmas {
 public:
  class Lemma {
   public:
    static constexpr size_t kMaxSize = PaddedText::kReadAhead - 1;

    // Nothing, if it is too long to keep.
    static std::optional<Lemma> of(std::string_view text, std::string_view form) {
      if (text.size() > kMaxSize) {
        return text == form ? std::optional(Lemma(kLongForm)) : std::nullopt;
      }
      Lemma lemma(static_cast<uint8_t>(text.size()));
      text.copy(lemma.bytes_.data(), text.size());
      return lemma;
    }
    static Lemma by_context() { return Lemma(kByContext); }
    Lemma() = default;

    bool has_text() const { return size_ <= kMaxSize; }
    PaddedText text() const { return PaddedText({reinterpret_cast<const char*>(this), size_}); }
    // If it has no text, it is either the word itself or depends on the word's neighbours.
    bool is_form() const { return size_ == kLongForm; }

    bool operator==(const Lemma& other) const {
      return size_ == other.size_ && bytes_ == other.bytes_;
    }

   private:
    static constexpr uint8_t kLongForm = 254, kByContext = 255;

    explicit Lemma(uint8_t size) : size_(size) {}

    std::array<char, kMaxSize> bytes_{};
    uint8_t size_ = 0;
  };

  KnownLemmas() {
    for (Analyses& analyses : analyses_) analyses.fill(kOpen);
  }

  // Null if it is not known.
  const Lemma* find(Analysis analysis) const {
    const bool is_first = has(analyses_[0], analysis), is_second = has(analyses_[1], analysis);
    return is_first | is_second ? &lemmas_[is_second] : nullptr;
  }

  void add(Analysis analysis, const Lemma& lemma) {
    const size_t at = analyses_[0][0] == kOpen || lemmas_[0] == lemma ? 0 : 1;
    Analyses& analyses = analyses_[at];
    if (!(lemmas_[at] == lemma)) analyses.fill(kOpen);
    lemmas_[at] = lemma;
    *std::find(analyses.begin(), analyses.end() - 1, kOpen) = analysis;
  }

 private:
  using Analyses = std::array<Analysis, 4>;  // kOpen marks a free entry

  // Compares all four at once: subtracting 1 from a lane of zeros sets its top bit.
  static bool has(const Analyses& analyses, Analysis wanted) {
    constexpr uint64_t kOnes = 0x0001000100010001;
    uint64_t lanes;
    std::memcpy(&lanes, analyses.data(), sizeof lanes);
    lanes ^= wanted * kOnes;
    return (lanes - kOnes) & ~lanes & kOnes << 15;
  }

  std::array<Analyses, 2> analyses_;
  std::array<Lemma, 2> lemmas_;
};

struct Readings {
  explicit Readings(Key word_key) : analyses(word_key) {}

  KnownAnalyses analyses;
  KnownLemmas lemmas;
};

}  // namespace hinshi
