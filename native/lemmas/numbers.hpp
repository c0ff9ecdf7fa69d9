// Reads a vector of unsigned numbers, which a model stores in 16 bits if they all fit, or else
// in 32.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/tensors.hpp"

namespace hinshi {

// Throws ModelError unless every number is less than `limit`.
inline std::vector<uint32_t> read_numbers(const Tensors& tensors, const std::string& name,
                                          size_t size, size_t limit) {
  const auto widened = [](const auto& array) {
    return std::vector<uint32_t>(array.begin(), array.end());
  };
  const bool is_narrow =
      tensors.has(name) && tensors.entries().at(name).type == kTypeName<uint16_t>;
  auto numbers = is_narrow ? widened(tensors.vector<uint16_t>(name, size))
                           : widened(tensors.vector<uint32_t>(name, size));
  require(
      std::all_of(numbers.begin(), numbers.end(), [&](uint32_t number) { return number < limit; }),
      name + " is out of range");
  return numbers;
}

}  // namespace hinshi
