// A sparse feature: up to three attributes of nearby words. Training uses this same code.
#pragma once

#include <cstdlib>
#include <vector>

#include "core/tensors.hpp"
#include "tagging/words/record.hpp"

namespace hinshi {

struct FeatureTemplate {
  static constexpr size_t kMostParts = 3;

  struct Part {
    Attribute attribute;
    int offset;
  };

  // `attributes_at(offset)` gives the attributes of the word at that distance.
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

// Each row holds (attribute, offset) three times, with the attribute -1 for a part left out.
inline std::vector<FeatureTemplate> read_templates(const Tensors& tensors) {
  const auto rows = tensors.matrix<int32_t>("word.sparse.templates", Tensors::kAnySize,
                                            2 * FeatureTemplate::kMostParts);
  require(rows.rows() <= 256, "there are too many templates");
  std::vector<FeatureTemplate> templates;
  for (size_t number = 0; number < rows.rows(); ++number) {
    templates.push_back({number, {}});
    for (const int32_t* cell = rows.row(number); cell < rows.row(number + 1); cell += 2) {
      const int32_t attribute = cell[0], offset = cell[1];
      if (attribute == -1) continue;
      const int furthest = attribute == int32_t{kPredictedTag} ? -1 : kLongestReach;
      require(attribute >= 0 && attribute < int32_t{kAttributeCount} && offset >= -kLongestReach &&
                  offset <= furthest,
              "word.sparse.templates is out of range");
      templates.back().parts.push_back({static_cast<Attribute>(attribute), offset});
    }
    require(!templates.back().parts.empty(), "word.sparse.templates has an empty row");
  }
  return templates;
}

}  // namespace hinshi
