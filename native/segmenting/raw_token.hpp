// The unit that the segmenter's steps work on. The scanner produces "pieces": runs of letters, of
// digits or of one punctuation mark, and whole addresses and emoji. Later steps join pieces into
// tokens. A RawToken represents either.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/hash.hpp"

namespace hinshi {

// Models hash these values, so their order is part of the model format.
enum class Shape : uint8_t {
  // Letters and digits
  kLower,     // dog
  kCaseless,  // 犬
  kTitle,     // Dog
  kUpper,     // DOG
  kInitial,   // D
  kMixed,     // iPhone
  kNumber,    // 42
  kCode,      // 42nd, or any number that something has been joined to

  // Whole tokens that patterns.hpp recognizes
  kAddress,  // a URL, an e-mail address or a relative path
  kHandle,   // a hashtag, a handle, an option or an absolute path
  kEmoji,    // an emoji or an emoticon

  // Punctuation and symbols
  kPeriod,
  kTerminal,  // ! ? 。
  kEllipsis,
  kComma,
  kColon,
  kSemicolon,
  kApostrophe,
  kQuote,  // a quote that may open or close
  kOpen,   // an opening bracket or quote
  kClose,  // a closing bracket or quote, or a footnote mark
  kHyphen,
  kDash,
  kSlash,
  kCurrency,
  kSymbol,

  kNone  // no token
};

// What comes before a piece. kWrap is a space that stands in for a line break inside the previous
// word. Such a break is certainly not intended.
enum class Gap : uint8_t { kNone, kSpace, kLine, kWrap };

// What the training data says about a token. training/segmentation/traits.py defines the traits.
struct WordInfo {
  enum Trait : uint8_t {
    kSeenLower = 1,    // It is often in lower case in the middle of a sentence.
    kSeenCapital = 2,  // It often has a capital in the middle of a sentence.
    kStarter = 4,      // With a capital, it usually starts a sentence: "The", "But".
    kVerb = 8,
    kAbbreviation = 16,
    kNeedsCapital = 32,  // "Sat." is an abbreviation, but "sat." is not.
    kNeedsNumber = 64,   // "No." is an abbreviation only before a number.
    kTitle = 128,        // "Dr." is followed by a name.
  };

  uint8_t tag = 0;  // The number of its usual tag, or 0 for an unknown word.
  uint8_t traits = 0;
  uint16_t expansion = 0;  // For a multiword token, the number of its Expansion, from 1.

  bool is_known() const { return tag != 0; }
  bool is(Trait trait) const { return traits & trait; }
  int casing() const { return traits & (kSeenLower | kSeenCapital | kStarter); }
};

// Converts a length in characters to the type of `RawToken::length`.
inline uint8_t clamp_length(size_t length) { return uint8_t(std::min<size_t>(length, UINT8_MAX)); }

struct RawToken {
  // Byte offsets into the paragraph's text.
  uint32_t start = 0;
  uint32_t end = 0;
  Key key = kNoKey;
  WordInfo word;
  Shape shape = Shape::kNone;
  Gap gap = Gap::kSpace;
  uint8_t length = 0;  // In characters, capped at 255.
  // It ends with an attached period, which may end the sentence too.
  bool has_period = false;
  bool starts_sentence = false;
  bool needs_normalizing =
      false;                // It has ligatures or the like, which the normal form may change.
  bool is_wrapped = false;  // It is hyphenated across a line break.
  bool is_entry = false;    // It is in the user's lexicon, perhaps followed by a clitic.

  // Whether it has any of these shapes. A bit mask tests them all at once.
  template <class... Shapes>
  bool is(Shapes... shapes) const {
    return (1u << int(shape)) & ((1u << int(shapes)) | ...);
  }
  bool is_letters() const { return shape <= Shape::kMixed; }
  bool is_alphanumeric() const { return shape <= Shape::kCode; }
  bool is_capitalized() const { return is(Shape::kTitle, Shape::kUpper, Shape::kInitial); }
  bool is_pattern() const { return is(Shape::kAddress, Shape::kHandle, Shape::kEmoji); }
  bool is_punctuation() const { return shape >= Shape::kPeriod && shape != Shape::kNone; }
  bool is_final_punctuation() const {
    return is(Shape::kPeriod, Shape::kTerminal, Shape::kEllipsis);
  }
  // Whether there is no space before it.
  bool is_glued() const { return gap == Gap::kNone; }

  // Appends the next piece. The caller must then update `key` and `word`.
  void extend(const RawToken& piece) {
    has_period = piece.is(Shape::kPeriod) && is_alphanumeric() && piece.end - piece.start == 1;
    if (!is_alphanumeric() && piece.is_alphanumeric()) {
      shape = piece.shape;
    } else if (is(Shape::kNumber) && !has_period) {
      shape = Shape::kCode;
    } else if (is(Shape::kInitial) && piece.is(Shape::kInitial)) {
      shape = Shape::kUpper;
    }
    is_wrapped |= piece.is_wrapped || (piece.is_glued() && piece.start > end);
    end = piece.end;
    length = clamp_length(length + piece.length);
  }
};

inline constexpr RawToken kNoToken;

// A view of tokens that returns kNoToken for any index out of range, including one that has wrapped
// below zero. Rules can therefore look at a token's neighbours without checking bounds.
class TokenRange {
 public:
  TokenRange(const RawToken* first, size_t size) : first_(first), size_(size) {}
  explicit TokenRange(const std::vector<RawToken>& all) : TokenRange(all.data(), all.size()) {}

  size_t size() const { return size_; }
  const RawToken& operator[](size_t index) const {
    return index < size_ ? first_[index] : kNoToken;
  }

  // These return a token's neighbour, or kNoToken if there is a space between them.
  const RawToken& glued_before(size_t index) const {
    return (*this)[index].is_glued() ? (*this)[index - 1] : kNoToken;
  }
  const RawToken& glued_after(size_t index) const {
    return (*this)[index + 1].is_glued() ? (*this)[index + 1] : kNoToken;
  }

 private:
  const RawToken* first_;
  size_t size_;
};

}  // namespace hinshi
