// The bytes written for a block of input.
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

// How users' text is kept from being read as part of a format. All but kJson make one space of any
// run of white space, tabs and line separators included, and write _ for a word with nothing else.
enum class Escape : uint8_t {
  kCell = 1,
  kItem = 2,  // The space is written as _.
  kXml = 4,
  kJson = 8,
};

class Output {
 public:
  void put(char c) { *extend(1) = c; }

  // For a condition that the processor cannot predict.
  void put_if(bool wanted, std::string_view bytes) {
    put(bytes);
    size_ -= bytes.size() * !wanted;
  }

  void put(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
  }

  void put(std::string_view text, Escape escape) {
    char* at = extend(text.size());
    uint8_t suspect = 0;
    for (const char c : text) suspect |= kSuspect[static_cast<uint8_t>(*at++ = c)];
    if (!(suspect & static_cast<uint8_t>(escape)) && !text.empty()) return;
    size_ -= text.size();
    escape == Escape::kJson ? put_json(text) : put_spaced(text, escape);
  }

  // As `put`, with kCell or kItem. Most words are short and printable ASCII, and need no loop.
  void put_word(PaddedText word, Escape escape) {
    if (word.empty() || word.size() > kWide) return put(word, escape);
    uint64_t bytes[2], used[2];
    std::memcpy(bytes, word.data(), kWide);
    std::memcpy(used, kHighBits + kWide - word.size(), kWide);
    // A high bit is left set by a byte under '!' or over 0x7F.
    const auto odd = [](uint64_t eight) { return (eight - 0x2121212121212121) | eight; };
    if ((odd(bytes[0]) & used[0]) | (odd(bytes[1]) & used[1])) return put(word, escape);
    std::memcpy(extend(kWide), bytes, kWide);
    size_ -= kWide - word.size();
  }

  // For a writer's inner loop: room for `count` bytes, of which `advance_to` says how many it used.
  char* room_for(size_t count) {
    char* start = extend(count);
    size_ -= count;
    return start;
  }
  void advance_to(const char* end) { size_ = end - bytes_.get(); }

  // Whether kCell leaves every part of the text as it is, unless that part is empty.
  static bool is_plain(std::string_view text);

  // As spreadsheets quote a cell.
  void put_quoted(std::string_view cell) {
    put('"');
    for (const char c : cell) c == '"' ? put("\"\"") : put(c);
    put('"');
  }

  void put_number(size_t number) {
    if (number < 100) {
      const char tens = static_cast<char>('0' + number / 10);
      put_if(number >= 10, {&tens, 1});
      return put(static_cast<char>('0' + number % 10));
    }
    char* at = extend(kMostDigits);
    size_ = std::to_chars(at, at + kMostDigits, number).ptr - bytes_.get();
  }

  // Four decimals, with no locale to change the point. NaN, which JSON lacks, is written as 0.
  void put_probability(float probability) {
    if (probability >= 0.99995f) return put("1.0");
    const int digits = probability > 0 ? static_cast<int>(probability * 1e4 + 0.5) : 0;
    put("0.");
    for (int place = 1000; place; place /= 10) put(static_cast<char>('0' + digits / place % 10));
  }

  // Blocks are written in parallel, so a sentence learns its number only in `copy_numbered`.
  void put_sentence_number(bool is_next = true) {
    sentence_count_ += is_next;
    numbered_.push_back({size_, sentence_count_ - 1});
  }
  size_t sentence_numbers() const { return sentence_count_; }

  // The size with the sentences numbered from `first`, and a copy of that size.
  size_t numbered_size(size_t first) const;
  void copy_numbered(size_t first, char* to) const;

  std::string_view view() const { return {bytes_.get(), size_}; }
  void reserve(size_t capacity);
  void truncate(size_t size) { size_ = size; }

  // From raw text to vertical: the bytes of the input that each word came from.
  std::vector<Span> word_spans;

 private:
  static constexpr size_t kMostDigits = 20;
  static constexpr size_t kWide = 16;
  static_assert(kWide <= PaddedText::kReadAhead);
  static constexpr char kHighBits[2 * kWide] =
      "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
  // For each byte, the escapes that may have to change a character that starts with it.
  static const std::array<uint8_t, 256> kSuspect;

  char* extend(size_t count) {
    if (size_ + count > capacity_) reserve(2 * (size_ + count));
    size_ += count;
    return bytes_.get() + size_ - count;
  }

  void put_spaced(std::string_view text, Escape escape);
  void put_json(std::string_view text);

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0, capacity_ = 0;
  struct Numbered {
    size_t place, sentence;
  };
  std::vector<Numbered> numbered_;
  size_t sentence_count_ = 0;
};

}  // namespace hinshi
