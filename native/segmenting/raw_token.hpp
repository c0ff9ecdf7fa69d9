// The unit that the segmenter's steps pass on: first a piece of a token, then a whole one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/hash.hpp"

namespace hinshi {

// Models hash these values, so their order is part of the file format.
// clang-format off
enum class Shape : uint8_t {
  kLower, kCaseless, kTitle, kUpper, kInitial, kMixed, kNumber, kCode,
  kAddress, kHandle, kEmoji,
  kStop, kTerminal, kEllipsis, kComma, kColon, kSemicolon, kApostrophe, kQuote, kOpen, kClose,
  kHyphen, kDash, kSlash, kCurrency, kSymbol,
  kNone
};
// clang-format on

// `kWrap` stands for a line break inside the word before, which can only be a wrap.
enum class Gap : uint8_t { kNone, kSpace, kLine, kWrap };

// What the training data says of a token. The bits are set by training/segmentation/traits.py.
struct WordInfo {
  enum Trait : uint8_t {
    kSeenLower = 1,    // in the middle of a sentence, often
    kSeenCapital = 2,  // likewise
    kStarter = 4,      // its capital nearly always starts a sentence
    kVerb = 8,
    kAbbreviation = 16,
    kNeedsCapital = 32,  // "Sat." is an abbreviation, but not "sat."
    kNeedsNumber = 64,   // "No." is one only before a number
    kTitle = 128,        // "Dr." is followed by a name
  };

  uint8_t tag = 0;  // 0 for an unknown word
  uint8_t traits = 0;
  uint16_t expansion = 0;  // counted from 1

  bool is(Trait trait) const { return traits & trait; }
  int casing() const { return traits & (kSeenLower | kSeenCapital | kStarter); }
};

struct RawToken {
  uint32_t start = 0, end = 0;  // bytes, in the paragraph
  Key key = kNoKey;
  WordInfo word;
  Shape shape = Shape::kNone;
  Gap gap = Gap::kSpace;  // before it
  uint8_t length = 0;     // characters, up to 255
  bool has_stop = false;  // a full stop is attached, which may yet turn out to end the sentence
  bool starts_sentence = false;
  bool has_odd_letters = false;  // which the normal form may change, such as ligatures
  bool is_wrapped = false;       // it is hyphenated across a line break
  bool is_entry = false;         // it is in the user's lexicon, perhaps with a clitic

  template <class... Shapes>
  bool is(Shapes... shapes) const {
    return (1u << int(shape)) & ((1u << int(shapes)) | ...);
  }
  bool is_letters() const { return shape <= Shape::kMixed; }
  bool is_alphanumeric() const { return shape <= Shape::kCode; }
  bool is_capitalised() const { return is(Shape::kTitle, Shape::kUpper, Shape::kInitial); }
  bool is_pattern() const { return is(Shape::kAddress, Shape::kHandle, Shape::kEmoji); }
  bool is_mark() const { return shape >= Shape::kStop && shape != Shape::kNone; }
  bool is_final_mark() const { return is(Shape::kStop, Shape::kTerminal, Shape::kEllipsis); }
  bool is_glued() const { return gap == Gap::kNone; }

  // Takes in the next piece. The key and word are then out of date.
  void extend(const RawToken& piece) {
    has_stop = piece.is(Shape::kStop) && is_alphanumeric() && piece.end - piece.start == 1;
    if (!is_alphanumeric() && piece.is_alphanumeric()) {
      shape = piece.shape;
    } else if (is(Shape::kNumber) && !has_stop) {
      shape = Shape::kCode;
    } else if (is(Shape::kInitial) && piece.is(Shape::kInitial)) {
      shape = Shape::kUpper;
    }
    is_wrapped |= piece.is_wrapped || (piece.is_glued() && piece.start > end);
    end = piece.end;
    length = uint8_t(std::min(length + piece.length, 255));
  }
};

inline constexpr RawToken kNoToken;

// A run of tokens that reads as `kNoToken` on either side; an index may wrap below zero.
class TokenRange {
 public:
  TokenRange(const RawToken* first, size_t size) : first_(first), size_(size) {}
  explicit TokenRange(const std::vector<RawToken>& all) : TokenRange(all.data(), all.size()) {}

  size_t size() const { return size_; }
  const RawToken& operator[](size_t index) const {
    return index < size_ ? first_[index] : kNoToken;
  }

 private:
  const RawToken* first_;
  size_t size_;
};

}  // namespace hinshi
