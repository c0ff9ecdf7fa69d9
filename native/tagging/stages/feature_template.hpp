// The template of a sparse feature, which combines up to three attributes of nearby words, such as
// "the suffix of this word and the form of the next". Training calls this same code.
#pragma once

#include <cstdlib>
#include <vector>

#include "core/tensors.hpp"
#include "tagging/words/record.hpp"

namespace hinshi {

struct FeatureTemplate {
  static constexpr size_t kMaxParts = 3;

  struct Part {
    Attribute attribute;
    int offset;
  };

  // Returns the feature's key, or kNoKey if an attribute is missing. `attributes_at(offset)` must
  // return the attributes of the word at that offset from the current one.
  template <class AttributesAt>
  Key key(const AttributesAt& attributes_at) const {
    Hash hash(number);
    for (const Part& part : parts) {
      const Key value = attributes_at(part.offset)[part.attribute];
      if (value == kNoKey) return kNoKey;
      hash.add(value);
    }
    return hash.finish();
  }

  size_t number;
  std::vector<Part> parts;
};

// Reads the model's templates. A row has three pairs of an attribute and an offset.
inline std::vector<FeatureTemplate> read_templates(const Tensors& tensors) {
  constexpr size_t kMaxTemplates = 256;
  constexpr int32_t kUnusedPart = -1;  // In place of an attribute.
  const auto rows = tensors.matrix<int32_t>("word.sparse.templates", Tensors::kAnySize,
                                            2 * FeatureTemplate::kMaxParts);
  require(rows.rows() <= kMaxTemplates, "there are too many templates");
  std::vector<FeatureTemplate> templates;
  for (size_t number = 0; number < rows.rows(); ++number) {
    templates.push_back({number, {}});
    for (const int32_t* cell = rows.row(number); cell < rows.row(number + 1); cell += 2) {
      const int32_t attribute = cell[0];
      const int32_t offset = cell[1];
      if (attribute == kUnusedPart) continue;
      // Tags are predicted from left to right, so only earlier words have one.
      const int max_offset = attribute == int32_t{kPredictedTag} ? -1 : kMaxReach;
      const bool is_attribute = attribute >= 0 && attribute < int32_t{kAttributeCount};
      require(is_attribute && offset >= -kMaxReach && offset <= max_offset,
              "word.sparse.templates is out of range");
      templates.back().parts.push_back({static_cast<Attribute>(attribute), offset});
    }
    require(!templates.back().parts.empty(), "word.sparse.templates has an empty row");
  }
  return templates;
}

}  // namespace hinshi
