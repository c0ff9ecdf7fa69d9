// The buffer that writers append to, with fast ways to escape text and to format numbers.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "segmenting/document.hpp"

namespace hinshi {

// How to escape users' text, so that it cannot be read as part of the format. All but kJson replace
// each run of white space, including tabs and line separators, with one space, and write "_" for a
// word that has nothing else. The values are bits, so that they can be combined in a table.
enum class Escape : uint8_t {
  kCell = 1,  // For a cell of CoNLL-U or of a table.
  kItem = 2,  // For an item between spaces. A space inside it is written as "_".
  kXml = 4,   // Like kCell, with entities for "&", "<" and ">".
  kJson = 8,
};

class Output {
 public:
  void put(char c) { *extend(1) = c; }

  // Appends the bytes if they are wanted. It has no branch, for a condition that the CPU cannot
  // predict.
  void put_if(bool wanted, std::string_view bytes) {
    put(bytes);
    size_ -= bytes.size() * !wanted;
  }

  void put(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
  }

  // Appends escaped text. It copies the text first, and starts again only if some byte may need it.
  void put(std::string_view text, Escape escape) {
    char* cursor = extend(text.size());
    uint8_t escapes = 0;
    for (const char c : text) {
      *cursor++ = c;
      escapes |= kEscapesOfByte[static_cast<uint8_t>(c)];
    }
    if (!(escapes & static_cast<uint8_t>(escape)) && !text.empty()) return;
    size_ -= text.size();
    if (escape == Escape::kJson) {
      put_json(text);
    } else {
      put_spaced(text, escape);
    }
  }

  // A faster `put`, for kCell and kItem. It checks and copies a short ASCII word without a loop.
  void put_word(PaddedText word, Escape escape) {
    if (word.empty() || word.size() > kShortWordBytes) return put(word, escape);
    uint64_t bytes[2];
    uint64_t used[2];
    std::memcpy(bytes, word.data(), kShortWordBytes);
    std::memcpy(used, kHighBits + kShortWordBytes - word.size(), kShortWordBytes);
    // Subtracting '!' from each byte sets the high bit of a space or a control character. A byte
    // beyond ASCII has it already.
    const auto unusual = [](uint64_t eight) { return (eight - 0x2121212121212121) | eight; };
    if ((unusual(bytes[0]) & used[0]) | (unusual(bytes[1]) & used[1])) return put(word, escape);
    std::memcpy(extend(kShortWordBytes), bytes, kShortWordBytes);
    size_ -= kShortWordBytes - word.size();
  }

  // For a writer's inner loop. Returns room for `count` bytes. After writing, call `advance_to`.
  char* room_for(size_t count) {
    char* start = extend(count);
    size_ -= count;
    return start;
  }
  void advance_to(const char* end) { size_ = end - bytes_.get(); }

  // Whether Escape::kCell would leave every non-empty part of the text unchanged.
  static bool is_plain(std::string_view text);

  // Appends a cell in double quotes, with its own quotes doubled, as spreadsheets do.
  void put_quoted(std::string_view cell) {
    put('"');
    for (const char c : cell) {
      if (c == '"') put('"');
      put(c);
    }
    put('"');
  }

  void put_number(size_t number) {
    if (number < 100) {  // A fast path for word IDs.
      const char tens = static_cast<char>('0' + number / 10);
      put_if(number >= 10, {&tens, 1});
      return put(static_cast<char>('0' + number % 10));
    }
    char* cursor = extend(kMaxDigits);
    size_ = std::to_chars(cursor, cursor + kMaxDigits, number).ptr - bytes_.get();
  }

  // Writes four decimals, regardless of the locale. JSON has no NaN, so that is written as 0.
  void put_probability(float probability) {
    if (probability >= 0.99995f) return put("1.0");  // It would round to 1.
    const int digits = probability > 0 ? static_cast<int>(probability * 1e4 + 0.5) : 0;
    put("0.");
    for (int power = 1000; power > 0; power /= 10) {
      put(static_cast<char>('0' + digits / power % 10));
    }
  }

  // Leaves a placeholder for the number of a new sentence, or of the same one again. Blocks are
  // written in parallel, so the numbers are not known until `copy_numbered`.
  void put_sentence_number(bool is_new_sentence = true) {
    if (is_new_sentence) ++sentence_count_;
    placeholders_.push_back({size_, sentence_count_ - 1});
  }
  size_t sentence_numbers() const { return sentence_count_; }

  // These two fill in the placeholders, starting with the number `first`. `to` needs room for
  // `numbered_size(first)` bytes.
  size_t numbered_size(size_t first) const;
  void copy_numbered(size_t first, char* to) const;

  std::string_view view() const { return {bytes_.get(), size_}; }
  void reserve(size_t capacity);
  void truncate(size_t size) { size_ = size; }

  // When raw text is converted to vertical, the bytes of the input that each word came from.
  std::vector<Span> word_spans;

 private:
  static constexpr size_t kMaxDigits = 20;
  static constexpr size_t kShortWordBytes = 16;
  static_assert(kShortWordBytes <= PaddedText::kReadAhead);
  static constexpr char kHighBits[2 * kShortWordBytes] =
      "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
  // For each byte, the Escapes that may change a character that starts with it.
  static const std::array<uint8_t, 256> kEscapesOfByte;

  char* extend(size_t count) {
    if (size_ + count > capacity_) reserve(2 * (size_ + count));
    size_ += count;
    return bytes_.get() + size_ - count;
  }

  void put_spaced(std::string_view text, Escape escape);
  void put_json(std::string_view text);

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
  size_t capacity_ = 0;
  struct Placeholder {
    size_t position;
    size_t sentence;
  };
  std::vector<Placeholder> placeholders_;
  size_t sentence_count_ = 0;
};

}  // namespace hinshi
