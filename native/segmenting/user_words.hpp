// The segmenter's index of a user's lexicon. Its job is to tell quickly that no entry of several
// pieces starts at a given piece, which is nearly always so.
#pragma once

#include <optional>
#include <string_view>

#include "segmenting/raw_token.hpp"
#include "segmenting/unspaced/alphabet.hpp"
#include "tagging/lexicon.hpp"

namespace hinshi {

class UserWords {
 public:
  // With an `alphabet`, the phrases are made of its units in place of pieces.
  explicit UserWords(const Lexicon* lexicon = nullptr, const Alphabet* alphabet = nullptr);

  bool contains(std::string_view word) const { return lexicon_ && lexicon_->contains(word); }

  // A phrase is an entry of several pieces, such as "IL-6" or "New York".
  bool has_phrases() const { return phrases_.has_value(); }

  // Returns the key that a piece of `text` adds to the hash of a phrase.
  Key key_of(std::string_view text, const RawToken& piece) const {
    const bool may_differ =
        piece.needs_normalizing || (piece.is_punctuation() && uint8_t(text[piece.start]) >= 0x80);
    return may_differ ? plain_key(text, piece) : piece.key;
  }

  // Bloom filter tests on the hash of two or more pieces. A whole phrase counts as its own start.
  bool may_start_phrase(const Hash& pieces) const { return phrases_->may_contain(pieces.finish()); }
  bool may_be_phrase(Hash pieces) const { return phrases_->may_contain(whole_phrase_key(pieces)); }
  void prefetch_start(const Hash& pieces) const { phrases_->prefetch_key(pieces.finish()); }

 private:
  Key plain_key(std::string_view text, const RawToken& piece) const;
  static Key whole_phrase_key(Hash pieces) { return pieces.add(kNoKey).finish(); }

  void add_phrase(const std::vector<Key>& pieces);

  const Lexicon* lexicon_;
  std::optional<BloomFilter> phrases_;
};

}  // namespace hinshi
