// Reads text that is written without spaces as a row of units, which no word boundary falls inside.
#pragma once

#include <string_view>
#include <vector>

#include "core/tensors.hpp"
#include "segmenting/raw_token.hpp"

namespace hinshi {

// A letter of an unspaced script with its combining marks, a piece such as "Linux", "2031", "..."
// or a URL, or a run of blanks. A variant, or a form of another width, has the key of the usual
// one.
struct Unit {
  uint32_t start = 0, end = 0;  // bytes
  Key key = kNoKey;             // a letter's is its code point
  Shape shape = Shape::kNone;   // `kNone` for blanks
  uint8_t script = 0;           // 0 for all but letters
  uint8_t length = 0;           // characters; for blanks, 1 if they end a line
  bool has_marks = false;       // combining ones, that make no single character with it
  bool follows_wrap = false;    // a line break before it has been left out

  bool is_blank() const { return shape == Shape::kNone; }
  bool is_pattern() const { return shape >= Shape::kAddress && shape <= Shape::kEmoji; }
  bool stands_alone() const {
    return is_blank() || is_pattern() || (shape >= Shape::kQuote && shape <= Shape::kClose);
  }
  uint8_t type() const { return uint8_t(uint8_t(shape) + 32 * script); }
};

class Alphabet {
 public:
  explicit Alphabet(const Tensors& tensors);

  // Adds the units from `at`, where no blank is, and stops after the last one before `most_breaks`
  // line breaks in a row, or the end.
  void read(std::string_view text, size_t& at, size_t most_breaks, std::vector<Unit>& units) const;

 private:
  static constexpr int kScriptBits = 3;
  // Before a letter, each of these is a unit that is always the same, and needs no scanning.
  static constexpr std::u32string_view kCommonMarks = U"，、。";

  // The usual form of a character, and then the number of its script.
  uint32_t cell(char32_t c) const { return c < cells_.size() ? cells_[c] : c << kScriptBits; }
  char32_t usual_form(char32_t c) const { return cell(c) >> kScriptBits; }
  uint8_t script(char32_t c) const { return cell(c) % (1 << kScriptBits); }

  const Unit* common_mark(char32_t c) const;
  size_t stretch_end(std::string_view text, size_t at) const;
  Unit unit_of(std::string_view text, const RawToken& piece, const Unit& before) const;

  std::vector<uint32_t> cells_;
  Unit common_marks_[kCommonMarks.size()];
};

}  // namespace hinshi
