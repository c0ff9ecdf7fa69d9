// Builds an Arrow column in which each row is a list of tokens, and each token is a struct.
#pragma once

#include <type_traits>

#include "formats/arrow_layout.hpp"
#include "pipeline/token_fields.hpp"

namespace hinshi::arrow {

// Builds one field of the tokens. It holds either strings or numbers.
struct FieldBuilder {
  StringsBuilder strings;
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
    FieldBuilder* field = fields.data();
    for_each_field(word, [&](const char*, auto value) { add(value, *field++); });
  }

  OffsetsBuilder rows;
  ValidityBuilder null_tokens;
  std::vector<FieldBuilder> fields;
  std::vector<uint32_t> sentences;  // For each token, the number of its sentence in its row.

 private:
  static void add(OptionalWord text, FieldBuilder& field) {
    if (text) {
      field.strings.add(*text);
    } else {
      field.strings.add_null();
    }
  }

  void add(Tag tag, FieldBuilder& field) const {
    const std::optional<size_t>& name = tags_[tag];
    if (name) {
      field.strings.add(tag_names_.word(*name));
    } else {
      field.strings.add_null();
    }
  }

  static void add(size_t number, FieldBuilder& field) {
    field.numbers.push_back(static_cast<uint32_t>(number));
  }

  static void add(float number, FieldBuilder& field) {
    std::memcpy(&field.numbers.emplace_back(), &number, sizeof number);
  }

  Sentences tag_names_;
  TagLabels<std::optional<size_t>> tags_;  // Indexes into `tag_names_`.
};

}  // namespace hinshi::arrow
