// The first step for a language without spaces: splits text into units. A word boundary can only
// fall between two units.
#pragma once

#include <string_view>
#include <vector>

#include "core/tensors.hpp"
#include "segmenting/document.hpp"
#include "segmenting/raw_token.hpp"

namespace hinshi {

// A unit is one of three things: a letter of an unspaced script with its combining marks; a piece
// such as "Linux", "2031", "..." or a URL; or a run of blanks. A variant character, or one of
// another width, has the same key as its usual form.
struct Unit {
  // Byte offsets into the paragraph's text.
  uint32_t start = 0;
  uint32_t end = 0;
  Key key = kNoKey;            // For a letter, this is its code point.
  Shape shape = Shape::kNone;  // Blanks have kNone.
  uint8_t script = 0;          // The number of a letter's script, from 1. Other units have 0.
  uint8_t length = 0;      // In characters. Blanks have 1 if they include a line break, or else 0.
  bool has_marks = false;  // It has combining marks that do not compose into one character.
  bool follows_wrap = false;  // A line break before it has been removed.

  bool is_blank() const { return shape == Shape::kNone; }
  bool is_line_break() const { return is_blank() && length > 0; }
  bool is_pattern() const { return shape >= Shape::kAddress && shape <= Shape::kEmoji; }
  // Whether it is never part of a longer word.
  bool stands_alone() const {
    return is_blank() || is_pattern() || (shape >= Shape::kQuote && shape <= Shape::kClose);
  }
  // Combines the shape and the script into one feature.
  uint8_t type() const {
    constexpr int kMaxShapes = 32;
    return uint8_t(uint8_t(shape) + kMaxShapes * script);
  }
};

class Alphabet {
 public:
  explicit Alphabet(const Tensors& tensors);

  // Appends units from `position`, which must not be a blank, up to `max_breaks` line breaks in a
  // row or the end of the text. Leaves `position` after the last unit.
  void read(std::string_view text, size_t& position, size_t max_breaks,
            std::vector<Unit>& units) const;

 private:
  static constexpr int kScriptBits = 3;
  // Before a letter, each of these always gives the same unit, so that unit is made in advance.
  static constexpr std::u32string_view kCommonMarks = U"，、。";

  // A character's cell has its usual form in the high bits, and its script in the low bits.
  uint32_t cell(char32_t c) const { return c < cells_.size() ? cells_[c] : c << kScriptBits; }
  char32_t usual_form(char32_t c) const { return cell(c) >> kScriptBits; }
  uint8_t script(char32_t c) const { return cell(c) % (1 << kScriptBits); }

  const Unit* common_mark(char32_t c) const;
  Span stretch_at(std::string_view text, size_t start) const;
  RawToken scan_piece(std::string_view text, size_t start, Span& stretch) const;
  Unit unit_of(std::string_view text, const RawToken& piece, const Unit& before) const;

  std::vector<uint32_t> cells_;
  Unit common_marks_[kCommonMarks.size()];
};

}  // namespace hinshi
