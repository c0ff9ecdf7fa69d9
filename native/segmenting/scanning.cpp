#include <algorithm>

#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

bool is_word_letter(char32_t c) { return is_letter(c) && c != U'ʼ'; }
bool is_numeral(char32_t c) { return is_between(c, Category::Nd, Category::No); }
bool is_ascii_lower(char byte) { return byte >= 'a' && byte <= 'z'; }

uint8_t clamp_length(size_t length) { return uint8_t(std::min<size_t>(length, 255)); }

Shape letters_shape(char32_t first, size_t capitals, size_t length) {
  if (capitals == 0) return is_lower(first) ? Shape::kLower : Shape::kCaseless;
  if (capitals == length) return length == 1 ? Shape::kInitial : Shape::kUpper;
  return is_upper(first) ? Shape::kTitle : Shape::kMixed;
}

// Reads a run of letters, or of numerals, with its combining marks and inner invisible characters.
template <bool (*belongs)(char32_t)>
void scan_run(std::string_view text, RawToken& piece) {
  Hash hash;
  size_t length = 0, capitals = 0, end = piece.start;
  for (size_t at = end; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c >= 0x80 && is_invisible(c)) continue;
    if (belongs(c)) {
      ++length;
      capitals += is_upper(c);
      piece.has_odd_letters |= may_unfold(c);
    } else if (is_mark(c)) {
      piece.has_odd_letters = true;
    } else {
      break;
    }
    hash.add(fold(c));
    end = at;
  }
  const char32_t first = peek(text, piece.start);
  piece.end = uint32_t(end);
  piece.key = hash.finish();
  piece.length = clamp_length(length);
  piece.shape = is_numeral(first) ? Shape::kNumber : letters_shape(first, capitals, length);
}

// The same for the commonest case: ASCII letters, with no capital after the first.
inline bool scan_plain_word(std::string_view text, RawToken& piece) {
  size_t at = piece.start;
  const char first = text[at];
  if (!is_ascii_lower(first | 0x20)) return false;
  Hash hash;
  hash.add(first | 0x20);
  while (++at < text.size() && is_ascii_lower(text[at])) hash.add(text[at]);
  if (at < text.size() && (uint8_t(text[at]) >= 0x80 || is_ascii_lower(text[at] | 0x20))) {
    return false;
  }
  piece.end = uint32_t(at);
  piece.key = hash.finish();
  piece.length = clamp_length(at - piece.start);
  const Shape capitalised = piece.length == 1 ? Shape::kInitial : Shape::kTitle;
  piece.shape = is_ascii_lower(first) ? Shape::kLower : capitalised;
  return true;
}

// Reads one mark, or a run such as "...", "--" or "?!".
void scan_mark(std::string_view text, RawToken& piece) {
  size_t end = piece.start, length = 1;
  const char32_t first = next_character(text, end);
  piece.shape = mark_shape(first);
  // German points its guillemets inwards: »so«.
  if (is_one_of(first, U"«»‹›")) {
    const char32_t before = character_before(text, piece.start), after = peek(text, end);
    if (is_blank(before) && is_alphanumeric(after)) piece.shape = Shape::kOpen;
    if (is_one_of(before, U".!?,") && is_blank(after)) piece.shape = Shape::kClose;
  }
  const bool repeats = !piece.is(Shape::kQuote, Shape::kOpen, Shape::kClose);
  for (size_t at = end; at < text.size(); end = at) {
    const char32_t c = next_character(text, at);
    if (is_mark(c)) continue;
    const bool is_alike = c == first || (piece.is(Shape::kTerminal) && (c == '!' || c == '?')) ||
                          (piece.is(Shape::kEllipsis) && c == '.');
    if (!repeats || !is_alike) break;
    ++length;
  }
  if (length > 1 && piece.is(Shape::kStop)) piece.shape = Shape::kEllipsis;
  if (length > 1 && piece.is(Shape::kHyphen)) piece.shape = Shape::kDash;
  if (length > 1 && piece.is(Shape::kApostrophe)) piece.shape = Shape::kQuote;
  piece.end = uint32_t(end);
  piece.length = clamp_length(length);
  piece.key = token_key(text.substr(piece.start, end - piece.start));
}

// Gives the piece this end and shape, if a pattern has matched.
bool take(size_t end, Shape shape, RawToken& piece) {
  if (end == 0) return false;
  piece.end = uint32_t(end);
  piece.shape = shape;
  piece.key = Hash(uint64_t(shape)).finish();
  piece.length = clamp_length(end - piece.start);
  return true;
}

bool is_blank_byte(std::string_view text, size_t at) {
  return at >= text.size() || uint8_t(text[at]) <= ' ';
}

// A comma or a full stop before a space, which most marks are.
bool scan_plain_mark(std::string_view text, RawToken& piece) {
  const char mark = text[piece.start];
  if ((mark != ',' && mark != '.') || !is_blank_byte(text, piece.start + 1)) return false;
  piece.end = piece.start + 1;
  piece.key = Hash().add(mark).finish();
  piece.length = 1;
  piece.shape = mark == ',' ? Shape::kComma : Shape::kStop;
  return true;
}

// Reads whatever starts with no plain word or mark.
void scan_other(std::string_view text, RawToken& piece) {
  const size_t start = piece.start;
  const char32_t first = peek(text, start);
  if (take(emoji_end(text, start), Shape::kEmoji, piece)) return;
  if (is_word_letter(first)) return scan_run<is_word_letter>(text, piece);
  if (is_numeral(first)) return scan_run<is_numeral>(text, piece);
  if (take(emoticon_end(text, start), Shape::kEmoji, piece)) return;
  if (take(handle_end(text, start), Shape::kHandle, piece)) return;
  if (take(option_end(text, start), Shape::kHandle, piece)) return;
  if (take(rooted_path_end(text, start), Shape::kHandle, piece)) return;
  scan_mark(text, piece);
}

inline void scan_piece(std::string_view text, RawToken& piece) {
  if (!scan_plain_word(text, piece)) {
    if (scan_plain_mark(text, piece)) return;
    scan_other(text, piece);
    if (!piece.is_alphanumeric()) return;
  }
  if (is_blank_byte(text, piece.end) || is_blank_byte(text, piece.end + 1)) return;
  if (text[piece.end] == '\'') return;
  take(std::max(address_end(text, piece.start), path_end(text, piece.start)), Shape::kAddress,
       piece);
}

}  // namespace

Shape mark_shape(char32_t c) {
  switch (fold(c)) {
    case '.':
      return Shape::kStop;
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

size_t skip_blanks(std::string_view text, size_t& at) {
  size_t breaks = 0;
  for (size_t next = at; next < text.size(); at = next) {
    const char32_t c = next_character(text, next);
    if (c == ' ') continue;
    if (!is_blank(c)) break;
    breaks += line_breaks(c, peek(text, next));
  }
  return breaks;
}

void scan_pieces(Paragraph& paragraph, size_t& at, size_t most_breaks) {
  const std::string_view text = paragraph.text;
  paragraph.pieces.clear();
  paragraph.has_line_breaks = paragraph.has_hyphen_at_break = false;
  Gap gap = Gap::kSpace;
  for (size_t start = at; start < text.size();) {
    RawToken& piece = paragraph.pieces.emplace_back();
    piece.start = uint32_t(start);
    piece.gap = gap;
    scan_piece(text, piece);
    start = at = piece.end;
    if (at + 1 < text.size() && text[at] == ' ' && text[at + 1] > ' ' && text[at + 1] < 0x7F) {
      gap = Gap::kSpace;
      ++start;
      continue;
    }
    size_t breaks = skip_blanks(text, start);
    if (breaks > 1 && paragraph.vocabulary.rules_version() >= 2 &&
        has_page_break(text.substr(at, start - at))) {
      breaks = 1;
    }
    if (breaks >= most_breaks) break;
    paragraph.has_line_breaks |= breaks > 0;
    paragraph.has_hyphen_at_break |=
        breaks && (piece.is(Shape::kHyphen) || peek(text, at) == kSoftHyphen);
    gap = breaks ? Gap::kLine : start > at ? Gap::kSpace : Gap::kNone;
  }
  const bool has_variants = paragraph.vocabulary.normal_form().has_variants();
  for (RawToken& piece : paragraph.pieces) {
    if ((piece.has_odd_letters || has_variants) && (piece.is_letters() || piece.is(Shape::kNumber)))
      piece.key = paragraph.vocabulary.key(paragraph.spelling(piece));
    piece.word = paragraph.vocabulary.find(piece.key);
    if (!piece.word.tag && piece.is_letters())
      piece.word = paragraph.vocabulary.find_rare(piece.key);
  }
}

}  // namespace hinshi
