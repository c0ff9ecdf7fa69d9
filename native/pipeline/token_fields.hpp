// The fields of a token, declared once for Python's tuples, Arrow's structs and JSON's objects.
#pragma once

#include <optional>
#include <string_view>

#include "core/padded_text.hpp"
#include "tagging/tag_set.hpp"

namespace hinshi {

// These are empty if the model lacks the field.
using OptionalText = std::optional<std::string_view>;
using OptionalWord = std::optional<PaddedText>;

struct Tag {
  Analysis analysis;
  Column column;
};

struct TaggedWord {
  OptionalWord form;
  OptionalWord lemma;
  Analysis analysis;
  float confidence;
  // Character offsets.
  size_t start;
  size_t end;
};

// Calls `visit(name, value)` for each field of hinshi.Token, in its order.
// A value is an OptionalWord, a Tag, a float or a size_t.
template <class Visit>
void for_each_field(const TaggedWord& word, Visit&& visit) {
  visit("form", word.form);
  visit("upos", Tag{word.analysis, kUpos});
  visit("xpos", Tag{word.analysis, kXpos});
  visit("lemma", word.lemma);
  visit("confidence", word.confidence);
  visit("start", word.start);
  visit("end", word.end);
  visit("feats", Tag{word.analysis, kFeats});
}

// The representation of each tag in some output format, such as a Python string, computed once.
template <class Label>
class TagLabels {
 public:
  // `make` returns the label for a tag's name. It gets nullopt for a column that the model lacks.
  template <class Make>
  TagLabels(const TagSet& tags, Make make) : tags_(tags) {
    for (const Column column : kColumns) {
      for (const std::string& name : tags.names(column)) {
        labels_[column].push_back(make(tags.has(column) ? OptionalText(name) : std::nullopt));
      }
    }
  }

  bool has(Column column) const { return tags_.has(column); }

  const Label& operator[](Tag tag) const {
    return labels_[tag.column][tags_.tag(tag.analysis, tag.column)];
  }

 private:
  const TagSet& tags_;
  std::array<std::vector<Label>, kColumnCount> labels_;
};

}  // namespace hinshi
