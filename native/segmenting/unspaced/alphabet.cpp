#include "segmenting/unspaced/alphabet.hpp"

#include "core/normal_form.hpp"
#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr uint32_t kCodePointCount = kMaxCodePoint + 1;

// Adjusts the shape of a punctuation mark. In spaced text, the spaces around a mark help to tell
// what it does. Here there are none.
Shape unspaced_shape(char32_t mark, Shape shape, const Unit& before) {
  if (mark == U'、' || mark == U'､') return Shape::kComma;
  if (mark == U'“' || mark == U'‘') return Shape::kOpen;
  if (mark == U'”') return Shape::kClose;
  if (is_one_of(mark, U"။។།")) return Shape::kTerminal;
  const bool follows_spaced_script = !before.script && before.shape <= Shape::kCode;
  if (follows_spaced_script) return shape;
  if (mark == U'’') return Shape::kClose;
  return shape == Shape::kPeriod ? Shape::kTerminal : shape;
}

}  // namespace

Alphabet::Alphabet(const Tensors& tensors) {
  // A row describes a run of consecutive characters, whose usual forms are consecutive too.
  const auto runs = tensors.matrix<uint32_t>("text.alphabet", Tensors::kAnySize, 4);
  if (runs.rows() > 0) {
    const uint32_t* last_run = runs.row(runs.rows() - 1);
    cells_.reserve(std::min(last_run[0] + last_run[1], kCodePointCount));
  }
  for (size_t row = 0; row < runs.rows(); ++row) {
    const uint32_t first = runs.row(row)[0];
    const uint32_t count = runs.row(row)[1];
    const uint32_t first_form = runs.row(row)[2];
    const uint32_t run_script = runs.row(row)[3];
    const bool are_code_points = uint64_t{std::max(first, first_form)} + count <= kCodePointCount;
    if (first < cells_.size() || !are_code_points || run_script >= (1u << kScriptBits)) {
      throw ModelError("text.alphabet is out of range");
    }
    while (cells_.size() < first) cells_.push_back(uint32_t(cells_.size()) << kScriptBits);
    for (uint32_t i = 0; i < count; ++i) {
      if (!is_alphanumeric(first + i) && run_script) {
        throw ModelError("text.alphabet has no letter");
      }
      cells_.push_back(((first_form + i) << kScriptBits) | run_script);
    }
  }
  const NormalForm normal_form(tensors, NormalForm::Rules::kUnchanged);
  for (size_t row = 0; row < normal_form.variants().rows(); ++row) {
    const uint32_t variant = normal_form.variants().row(row)[0];
    const uint32_t replacement = normal_form.variants().row(row)[1];
    if (script(variant) && script(replacement)) cells_[variant] = cells_[replacement];
  }
  for (size_t i = 0; i < kCommonMarks.size(); ++i) {
    std::string mark;
    append_character(mark, kCommonMarks[i]);
    common_marks_[i] = unit_of(mark, piece_at(mark, 0), Unit());
  }
}

const Unit* Alphabet::common_mark(char32_t c) const {
  const size_t index = kCommonMarks.find(c);
  return index == kCommonMarks.npos ? nullptr : &common_marks_[index];
}

// Returns the stretch of other scripts, digits and ASCII punctuation that starts at `start`. A
// word, number, address or path must end with it, as it would at a space.
Span Alphabet::stretch_at(std::string_view text, size_t start) const {
  size_t end = start;
  for (size_t next = start; next < text.size(); end = next) {
    const char32_t c = next_character(text, next);
    const bool goes_on = c < 0x7F ? c > ' ' : is_alphanumeric(c) || is_invisible(c);
    if (!goes_on || script(c)) break;
  }
  return {start, end};
}

// Scans a piece that is not a letter of an unspaced script. `stretch` remembers the current stretch
// between calls, which keeps the time linear.
RawToken Alphabet::scan_piece(std::string_view text, size_t start, Span& stretch) const {
  if (start >= stretch.end) stretch = stretch_at(text, start);
  size_t first_end = start;
  const char32_t first = next_character(text, first_end);
  const bool may_start_pattern = first_end < stretch.end && is_one_of(first, U"#@/~.-");
  if (!is_alphanumeric(first) && !may_start_pattern) return piece_at(text, start);
  RawToken piece =
      piece_at(text.substr(stretch.start, stretch.end - stretch.start), start - stretch.start);
  piece.start += uint32_t(stretch.start);
  piece.end += uint32_t(stretch.start);
  return piece;
}

Unit Alphabet::unit_of(std::string_view text, const RawToken& piece, const Unit& before) const {
  Unit unit{piece.start, piece.end, piece.key, piece.shape, /*script=*/0, piece.length};
  if (unit.is_pattern()) return unit;
  Hash hash;
  for (size_t position = piece.start; position < piece.end;) {
    const char32_t c = next_character(text, position);
    if (!is_invisible(c)) hash.add(usual_form(c));
  }
  unit.key = hash.finish();
  if (piece.is_punctuation()) {
    const char32_t mark = peek(text, piece.start);
    const Shape shape = piece.is(Shape::kSymbol) ? mark_shape(usual_form(mark)) : piece.shape;
    unit.shape = unspaced_shape(mark, shape, before);
  }
  return unit;
}

void Alphabet::read(std::string_view text, size_t& position, size_t max_breaks,
                    std::vector<Unit>& units) const {
  Span stretch{position, position};
  Unit last;
  for (size_t start = position; start < text.size(); start = last.end) {
    size_t end = start;
    const char32_t c = next_character(text, end);
    const char32_t form = usual_form(c);
    const auto extends_letter = [&] { return last.script && is_combining_mark(form); };

    if (script(c) && !extends_letter()) {
      last = {uint32_t(start), uint32_t(end), form, Shape::kCaseless, script(c), /*length=*/1};
      units.emplace_back() = last;  // `push_back` would stall until `last` had reached memory.
      position = end;
      continue;
    }

    const Unit* mark = common_mark(c);
    if (mark && (end == text.size() || script(peek(text, end)))) {
      last = *mark;
      last.start = uint32_t(start);
      last.end = uint32_t(end);
      units.push_back(last);
      position = end;
    } else if (extends_letter()) {
      const char32_t combined = last.has_marks ? 0 : composed(last.key, form);
      last.key = combined ? combined : Hash(last.key).add(form).finish();
      last.has_marks = !combined;
      last.end = uint32_t(end);
      units.back() = last;
      position = end;
    } else if (!is_blank(c)) {
      last = unit_of(text, scan_piece(text, start, stretch), last);
      units.push_back(last);
      position = last.end;
    } else if (last.script && is_invisible(c) && script(peek(text, end))) {
      // A soft hyphen or a joiner stays inside its word, and makes no unit.
      last = {uint32_t(start), uint32_t(end)};
    } else {
      end = start;
      const size_t breaks = skip_blanks(text, end);
      if (breaks >= max_breaks || end == text.size()) return;
      last = {uint32_t(start), uint32_t(end)};
      last.length = breaks > 0 ? 1 : 0;
      units.push_back(last);
    }
  }
}

}  // namespace hinshi
