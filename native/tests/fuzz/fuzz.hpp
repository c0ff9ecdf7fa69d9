// Loads a model for the fuzzers and the other native test programs.
#pragma once

#include <cstdlib>
#include <fstream>

#include "core/tensors.hpp"

namespace hinshi {

// Reads what dump_model.py wrote.
inline Tensors read_dump(const char* path) {
  Tensors tensors;
  std::ifstream file(path ? path : "", std::ios::binary);
  require(file.good(), "set HINSHI_FUZZ_MODEL to a file that dump_model.py wrote");
  std::string name;
  std::string type;
  for (size_t size, rank; file >> name >> type >> size >> rank;) {
    std::vector<size_t> shape(rank);
    for (size_t& side : shape) file >> side;
    std::string bytes(size, 0);
    file.ignore().read(bytes.data(), size);
    tensors.add(name, type, shape, bytes);
  }
  return tensors;
}

inline const Tensors& fuzz_model() {
  static const Tensors model = read_dump(std::getenv("HINSHI_FUZZ_MODEL"));
  return model;
}

}  // namespace hinshi
