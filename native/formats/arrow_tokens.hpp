// Lists of tokens in Arrow's layout.
#pragma once

#include <type_traits>

#include "formats/arrow_layout.hpp"
#include "pipeline/token_fields.hpp"

namespace hinshi::arrow {

// One field of every token. A field has either strings or numbers.
struct Field {
  Strings strings;
  std::vector<uint32_t> numbers;  // The bits of an int32 or a float32.
  bool is_numeric = false;
};

class TokenLists {
 public:
  explicit TokenLists(const TagSet& tags)
      : tags_(tags, [this](OptionalText name) -> std::optional<size_t> {
          if (!name) return std::nullopt;
          tag_names_.add_word(*name);
          return tag_names_.word_count() - 1;
        }) {
    for_each_field({}, [&](const char*, auto value) {
      fields.emplace_back().is_numeric = std::is_arithmetic_v<decltype(value)>;
    });
  }

  void add(const TaggedWord& word) {
    Field* field = fields.data();
    for_each_field(word, [&](const char*, auto value) { add(value, *field++); });
  }

  Items rows;
  Nulls null_tokens;
  std::vector<Field> fields;
  std::vector<uint32_t> sentences;  // For each token, the number of its sentence in its row.

 private:
  static void add(OptionalWord text, Field& field) {
    text ? field.strings.add(*text) : field.strings.add_null();
  }

  void add(Tag tag, Field& field) const {
    tags_[tag] ? field.strings.add(tag_names_.word(*tags_[tag])) : field.strings.add_null();
  }

  static void add(size_t number, Field& field) {
    field.numbers.push_back(static_cast<uint32_t>(number));
  }

  static void add(float number, Field& field) {
    std::memcpy(&field.numbers.emplace_back(), &number, sizeof number);
  }

  Sentences tag_names_;
  TagLabels<std::optional<size_t>> tags_;  // Places in `tag_names_`.
};

}  // namespace hinshi::arrow
