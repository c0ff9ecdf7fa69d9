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

  void put_number(size_t number) {
    char* at = extend(kMostDigits);
    size_ = std::to_chars(at, at + kMostDigits, number).ptr - bytes_.get();
  }

  // Blocks are written in parallel, so a sentence learns its number only in `copy_numbered`.
  void put_sentence_number() { numbered_.push_back(size_); }
  size_t sentence_numbers() const { return numbered_.size(); }

  // The size with the sentences numbered from `first`, and a copy of that size.
  size_t numbered_size(size_t first) const;
  void copy_numbered(size_t first, char* to) const;

  std::string_view view() const { return {bytes_.get(), size_}; }
  void reserve(size_t capacity);

 private:
  static constexpr size_t kMostDigits = 20;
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
  std::vector<size_t> numbered_;
};

}  // namespace hinshi
