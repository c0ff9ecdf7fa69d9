// The segmenter's index of a user's lexicon. Most pieces start no entry, and it tells so quickly.
#pragma once

#include <string_view>
#include <vector>

#include "segmenting/raw_token.hpp"
#include "tagging/lexicon.hpp"

namespace hinshi {

class UserWords {
 public:
  enum Extent { kStart, kWhole };

  explicit UserWords(const Lexicon* lexicon = nullptr);

  bool contains(std::string_view word) const { return lexicon_ && lexicon_->contains(word); }

  // A phrase is an entry of several pieces, such as "IL-6" or "New York".
  bool has_phrases() const { return !filter_.empty(); }

  // Adds a piece of `text` to the hash of those before it.
  static void add(Hash& pieces, std::string_view text, const RawToken& piece) {
    pieces.add(piece.has_accent_marks ? composed_key(text, piece) : piece.key);
  }

  // False if these pieces are surely not the start, or the whole, of a phrase.
  bool may_be(Extent extent, const Hash& pieces) const {
    const uint64_t bits = bits_of(extent, pieces);
    return (filter_[place_of(pieces)] & bits) == bits;
  }

 private:
  static Key composed_key(std::string_view text, const RawToken& piece);

  size_t place_of(const Hash& pieces) const { return pieces.finish() & (filter_.size() - 1); }
  static uint64_t bits_of(Extent extent, const Hash& pieces) {
    const uint64_t bits = pieces.state() >> (28 + 18 * extent), one = 1;
    return one << (bits & 63) | one << (bits >> 6 & 63) | one << (bits >> 12 & 63);
  }

  const Lexicon* lexicon_;
  std::vector<uint64_t> filter_;  // a Bloom filter, with all of a hash's bits in one word
};

}  // namespace hinshi
