#include "segmenting/unspaced/alphabet.hpp"

#include "core/normal_form.hpp"
#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr char32_t kCodePoints = 0x110000;

// In spaced text, the spaces around a mark help to tell what it does. Here it must tell alone.
Shape unspaced_shape(char32_t mark, Shape shape, const Unit& before) {
  if (mark == U'、') return Shape::kComma;
  if (mark == U'“' || mark == U'‘') return Shape::kOpen;
  if (mark == U'”') return Shape::kClose;
  if (is_one_of(mark, U"။។།")) return Shape::kTerminal;
  const bool follows_spaced_script = !before.script && before.shape <= Shape::kCode;
  if (follows_spaced_script) return shape;
  if (mark == U'’') return Shape::kClose;
  return shape == Shape::kStop ? Shape::kTerminal : shape;
}

}  // namespace

Alphabet::Alphabet(const Tensors& tensors) {
  // Each row is a run of characters: the first, how many, the first's usual form, and their script.
  const auto runs = tensors.matrix<uint32_t>("text.alphabet", Tensors::kAnySize, 4);
  const size_t last = runs.rows() ? runs.rows() - 1 : 0;
  if (runs.rows()) cells_.reserve(std::min(runs.row(last)[0] + runs.row(last)[1], +kCodePoints));
  for (size_t row = 0; row < runs.rows(); ++row) {
    const uint32_t* run = runs.row(row);
    if (run[0] < cells_.size() || uint64_t{std::max(run[0], run[2])} + run[1] > kCodePoints ||
        run[3] >> kScriptBits) {
      throw ModelError("text.alphabet is out of range");
    }
    while (cells_.size() < run[0]) cells_.push_back(uint32_t(cells_.size()) << kScriptBits);
    for (uint32_t i = 0; i < run[1]; ++i) {
      if (!is_alphanumeric(run[0] + i) && run[3]) throw ModelError("text.alphabet has no letter");
      cells_.push_back((run[2] + i) << kScriptBits | run[3]);
    }
  }
  const NormalForm normal_form(tensors, NormalForm::Rules::kUnchanged);
  for (size_t row = 0; row < normal_form.variants().rows(); ++row) {
    const uint32_t* pair = normal_form.variants().row(row);
    if (script(pair[0]) && script(pair[1])) cells_[pair[0]] = cells_[pair[1]];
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

// Where the word, number, address or path at `at` must end, as it would at a space.
size_t Alphabet::stretch_end(std::string_view text, size_t at) const {
  for (size_t next = at; next < text.size(); at = next) {
    const char32_t c = next_character(text, next);
    const bool goes_on = c < 0x7F ? c > ' ' : is_alphanumeric(c) || is_invisible(c);
    if (!goes_on || script(c)) break;
  }
  return at;
}

Unit Alphabet::unit_of(std::string_view text, const RawToken& piece, const Unit& before) const {
  Unit unit{piece.start, piece.end, piece.key, piece.shape, 0, piece.length};
  if (unit.is_pattern()) return unit;
  Hash hash;
  for (size_t at = piece.start; at < piece.end;) {
    const char32_t c = next_character(text, at);
    if (!is_invisible(c)) hash.add(usual_form(c));
  }
  unit.key = hash.finish();
  if (piece.is_mark()) {
    const char32_t mark = peek(text, piece.start);
    const Shape shape = piece.is(Shape::kSymbol) ? mark_shape(usual_form(mark)) : piece.shape;
    unit.shape = unspaced_shape(mark == U'､' ? U'、' : mark, shape, before);
  }
  return unit;
}

void Alphabet::read(std::string_view text, size_t& at, size_t most_breaks,
                    std::vector<Unit>& units) const {
  // Other scripts, numbers and addresses are scanned a stretch at a time, as if between spaces.
  size_t stretch_start = at, stretch_stop = at;
  Unit last;
  for (size_t start = at; start < text.size(); start = last.end) {
    size_t end = start;
    const char32_t c = next_character(text, end);
    const char32_t form = usual_form(c);
    if (script(c) && !(last.script && is_mark(form))) {
      last = {uint32_t(start), uint32_t(end), form, Shape::kCaseless, script(c), 1};
      units.emplace_back() = last;  // `push_back` would wait for `last` to reach memory.
      at = end;
      continue;
    } else if (const Unit* mark = common_mark(c);
               mark && (end == text.size() || script(peek(text, end)))) {
      last = *mark;
      last.start = uint32_t(start);
      last.end = uint32_t(end);
    } else if (last.script && is_mark(form)) {
      const char32_t whole = last.has_marks ? 0 : composed(last.key, form);
      last.key = whole ? whole : Hash(last.key).add(form).finish();
      last.has_marks = !whole;
      at = last.end = uint32_t(end);
      units.back() = last;
      continue;
    } else if (is_blank(c)) {
      // A soft hyphen or a joiner stays inside its word.
      const bool is_inner = last.script && is_invisible(c) && script(peek(text, end));
      if (is_inner) {
        last = {uint32_t(start), uint32_t(end)};
        continue;
      }
      const size_t breaks = skip_blanks(text, end = start);
      if (breaks >= most_breaks || end == text.size()) return;
      units.push_back(last = {uint32_t(start), uint32_t(end), kNoKey, Shape::kNone, 0, breaks > 0});
      continue;
    } else {
      if (start >= stretch_stop) stretch_stop = stretch_end(text, stretch_start = start);
      const bool is_bounded = end < stretch_stop && is_one_of(c, U"#@/~.-");
      RawToken piece;
      if (is_alphanumeric(c) || is_bounded) {
        piece = piece_at(text.substr(stretch_start, stretch_stop - stretch_start),
                         start - stretch_start);
        piece.start += uint32_t(stretch_start);
        piece.end += uint32_t(stretch_start);
      } else {
        piece = piece_at(text, start);
      }
      last = unit_of(text, piece, last);
    }
    units.push_back(last);
    at = last.end;
  }
}

}  // namespace hinshi
