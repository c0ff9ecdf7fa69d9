// The first step for a language with spaces: splits a paragraph into pieces. See raw_token.hpp.
#include <algorithm>

#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

bool is_word_letter(char32_t c) { return is_letter(c) && c != U'ʼ'; }
bool is_numeral(char32_t c) { return is_between(c, Category::Nd, Category::No); }
bool is_ascii_lower(char byte) { return byte >= 'a' && byte <= 'z'; }

Shape letters_shape(char32_t first, size_t capitals, size_t length) {
  if (capitals == 0) return is_lower(first) ? Shape::kLower : Shape::kCaseless;
  if (capitals == length) return length == 1 ? Shape::kInitial : Shape::kUpper;
  return is_upper(first) ? Shape::kTitle : Shape::kMixed;
}

// Reads a run of letters, or of numerals, with its combining marks and inner invisible characters.
template <bool (*belongs)(char32_t)>
void scan_run(std::string_view text, RawToken& piece) {
  Hash hash;
  size_t length = 0;
  size_t capitals = 0;
  size_t end = piece.start;
  for (size_t position = end; position < text.size();) {
    const char32_t c = next_character(text, position);
    if (c >= 0x80 && is_invisible(c)) continue;
    if (belongs(c)) {
      ++length;
      if (is_upper(c)) ++capitals;
      piece.needs_normalizing |= may_unfold(c);
    } else if (is_combining_mark(c)) {
      piece.needs_normalizing = true;
    } else {
      break;
    }
    hash.add(fold(c));
    end = position;
  }
  const char32_t first = peek(text, piece.start);
  piece.end = uint32_t(end);
  piece.key = hash.finish();
  piece.length = clamp_length(length);
  piece.shape = is_numeral(first) ? Shape::kNumber : letters_shape(first, capitals, length);
}

// A fast path for the most common piece: ASCII letters, with no capital after the first. Returns
// false if the piece is anything else.
inline bool scan_plain_word(std::string_view text, RawToken& piece) {
  size_t position = piece.start;
  const char first = text[position];
  if (!is_ascii_lower(ascii_lower(first))) return false;
  Hash hash;
  hash.add(ascii_lower(first));
  while (++position < text.size() && is_ascii_lower(text[position])) hash.add(text[position]);
  if (position < text.size()) {
    const bool may_go_on =
        uint8_t(text[position]) >= 0x80 || is_ascii_lower(ascii_lower(text[position]));
    if (may_go_on) return false;
  }
  piece.end = uint32_t(position);
  piece.key = hash.finish();
  piece.length = clamp_length(position - piece.start);
  const Shape capitalized = piece.length == 1 ? Shape::kInitial : Shape::kTitle;
  piece.shape = is_ascii_lower(first) ? Shape::kLower : capitalized;
  return true;
}

// Reads one punctuation mark, or a run such as "...", "--" or "?!".
void scan_mark(std::string_view text, RawToken& piece) {
  size_t end = piece.start;
  size_t length = 1;
  const char32_t first = next_character(text, end);
  piece.shape = mark_shape(first);
  // German guillemets point inwards (»so«), so the spaces around one tell whether it opens.
  if (is_one_of(first, U"«»‹›")) {
    const char32_t before = character_before(text, piece.start);
    const char32_t after = peek(text, end);
    if (is_blank(before) && is_alphanumeric(after)) piece.shape = Shape::kOpen;
    if (is_one_of(before, U".!?,") && is_blank(after)) piece.shape = Shape::kClose;
  }
  const bool repeats = !piece.is(Shape::kQuote, Shape::kOpen, Shape::kClose);
  for (size_t position = end; position < text.size(); end = position) {
    const char32_t c = next_character(text, position);
    if (is_combining_mark(c)) continue;
    const bool is_alike = c == first || (piece.is(Shape::kTerminal) && (c == '!' || c == '?')) ||
                          (piece.is(Shape::kEllipsis) && c == '.');
    if (!repeats || !is_alike) break;
    ++length;
  }
  if (length > 1 && piece.is(Shape::kPeriod)) piece.shape = Shape::kEllipsis;
  if (length > 1 && piece.is(Shape::kHyphen)) piece.shape = Shape::kDash;
  if (length > 1 && piece.is(Shape::kApostrophe)) piece.shape = Shape::kQuote;
  piece.end = uint32_t(end);
  piece.length = clamp_length(length);
  piece.key = token_key(text.substr(piece.start, end - piece.start));
}

// Takes the result of a function of patterns.hpp. If it matched, completes the piece and returns
// true.
bool accept_match(size_t end, Shape shape, RawToken& piece) {
  if (end == 0) return false;
  piece.end = uint32_t(end);
  piece.shape = shape;
  piece.key = Hash(uint64_t(shape)).finish();
  piece.length = clamp_length(end - piece.start);
  return true;
}

bool is_blank_byte(std::string_view text, size_t position) {
  return position >= text.size() || uint8_t(text[position]) <= ' ';
}

// A fast path for the most common punctuation: a comma or a period before a space.
bool scan_plain_mark(std::string_view text, RawToken& piece) {
  const char mark = text[piece.start];
  if ((mark != ',' && mark != '.') || !is_blank_byte(text, piece.start + 1)) return false;
  piece.end = piece.start + 1;
  piece.key = Hash().add(mark).finish();
  piece.length = 1;
  piece.shape = mark == ',' ? Shape::kComma : Shape::kPeriod;
  return true;
}

// Reads a piece that neither fast path handles.
void scan_other(std::string_view text, RawToken& piece) {
  const size_t start = piece.start;
  const char32_t first = peek(text, start);
  if (accept_match(emoji_end(text, start), Shape::kEmoji, piece)) return;
  if (is_word_letter(first)) return scan_run<is_word_letter>(text, piece);
  if (is_numeral(first)) return scan_run<is_numeral>(text, piece);
  if (accept_match(emoticon_end(text, start), Shape::kEmoji, piece)) return;
  if (accept_match(handle_end(text, start), Shape::kHandle, piece)) return;
  if (accept_match(option_end(text, start), Shape::kHandle, piece)) return;
  if (accept_match(rooted_path_end(text, start), Shape::kHandle, piece)) return;
  scan_mark(text, piece);
}

inline void scan_piece(std::string_view text, RawToken& piece) {
  if (!scan_plain_word(text, piece)) {
    if (scan_plain_mark(text, piece)) return;
    scan_other(text, piece);
    if (!piece.is_alphanumeric()) return;
  }
  // A word or number may be the start of an address or a path, if two more characters follow it.
  if (is_blank_byte(text, piece.end) || is_blank_byte(text, piece.end + 1)) return;
  if (text[piece.end] == '\'') return;
  const size_t end = std::max(address_end(text, piece.start), path_end(text, piece.start));
  accept_match(end, Shape::kAddress, piece);
}

void look_up_pieces(Paragraph& paragraph) {
  const Vocabulary& vocabulary = paragraph.vocabulary;
  const bool has_variants = vocabulary.normal_form().has_variants();
  for (RawToken& piece : paragraph.pieces) {
    // The scanner hashed the text as it is written, which is right unless normalizing changes it.
    const bool may_change = piece.needs_normalizing || has_variants;
    if (may_change && (piece.is_letters() || piece.is(Shape::kNumber))) {
      piece.key = vocabulary.key(paragraph.spelling(piece));
    }
    piece.word = vocabulary.find(piece.key);
    if (!piece.word.is_known() && piece.is_letters()) piece.word = vocabulary.find_rare(piece.key);
  }
}

}  // namespace

Shape mark_shape(char32_t c) {
  switch (fold(c)) {
    case '.':
      return Shape::kPeriod;
    case '!':
    case '?':
      return Shape::kTerminal;
    case ',':
    case U'،':
    case U'，':
      return Shape::kComma;
    case ':':
      return Shape::kColon;
    case ';':
      return Shape::kSemicolon;
    case '\'':
      return Shape::kApostrophe;
    case '"':
      return Shape::kQuote;
    case '-':
      return Shape::kHyphen;
    case '/':
      return Shape::kSlash;
    case U'…':
      return Shape::kEllipsis;
  }
  switch (category(c)) {
    case Category::Ps:
    case Category::Pi:
      return Shape::kOpen;
    case Category::Pe:
    case Category::Pf:
      return Shape::kClose;
    case Category::Pd:
      return Shape::kDash;
    case Category::Sc:
      return Shape::kCurrency;
    default:
      return is_one_of(c, U"‼‽⁇⁈⁉。！？؟۔।॥։።") ? Shape::kTerminal : Shape::kSymbol;
  }
}

RawToken piece_at(std::string_view text, size_t start) {
  RawToken piece;
  piece.start = uint32_t(start);
  scan_piece(text, piece);
  return piece;
}

size_t skip_blanks(std::string_view text, size_t& position) {
  size_t breaks = 0;
  for (size_t next = position; next < text.size(); position = next) {
    const char32_t c = next_character(text, next);
    if (c == ' ') continue;
    if (!is_blank(c)) break;
    breaks += line_breaks(c, peek(text, next));
  }
  return breaks;
}

void scan_pieces(Paragraph& paragraph, size_t& position, size_t max_breaks) {
  const std::string_view text = paragraph.text;
  paragraph.pieces.clear();
  paragraph.has_line_breaks = false;
  paragraph.has_hyphen_at_break = false;
  Gap gap = Gap::kSpace;
  for (size_t start = position; start < text.size();) {
    RawToken& piece = paragraph.pieces.emplace_back();
    piece.start = uint32_t(start);
    piece.gap = gap;
    scan_piece(text, piece);
    position = piece.end;
    start = piece.end;
    // A fast path for the most common gap: one space, followed by printable ASCII.
    if (position + 1 < text.size() && text[position] == ' ' && text[position + 1] > ' ' &&
        text[position + 1] < 0x7F) {
      gap = Gap::kSpace;
      ++start;
      continue;
    }
    size_t breaks = skip_blanks(text, start);
    if (breaks > 1 && paragraph.vocabulary.has_version_2_rules() &&
        has_page_break(text.substr(position, start - position))) {
      breaks = 1;
    }
    if (breaks >= max_breaks) break;
    if (breaks > 0) {
      gap = Gap::kLine;
      paragraph.has_line_breaks = true;
      paragraph.has_hyphen_at_break |=
          piece.is(Shape::kHyphen) || peek(text, position) == kSoftHyphen;
    } else {
      gap = start > position ? Gap::kSpace : Gap::kNone;
    }
  }
  look_up_pieces(paragraph);
}

}  // namespace hinshi
