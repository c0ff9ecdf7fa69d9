#include "core/tensors.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "core/zeroed_array.hpp"

namespace hinshi {
namespace {

constexpr size_t kMaxDimension = INT32_MAX;
constexpr uint8_t kStringEnd = 0xFF;  // UTF-8 never has this byte.

// An unknown type counts as four bytes. No accessor accepts it anyway.
size_t item_size_of(const std::string& type) {
  if (type == kTypeName<uint8_t> || type == kTypeName<int8_t>) return 1;
  if (type == kTypeName<uint16_t> || type == kTypeName<int16_t>) return 2;
  return 4;
}

bool is_well_formed(std::string_view text) {
  std::string rewritten;
  for (size_t position = 0; position < text.size();) {
    append_character(rewritten, next_character(text, position));
  }
  return rewritten == text;
}

}  // namespace

void Tensors::add(const std::string& name, const std::string& type,
                  const std::vector<size_t>& shape, std::string_view bytes) {
  const auto copy = std::make_shared<ZeroedArray<char>>(bytes.size() + kReadAhead);
  bytes.copy(copy->begin(), bytes.size());
  entries_[name] = {type, shape, {copy, copy->begin()}, bytes.size()};
  built_.clear();
}

void Tensors::add_part(const std::string& name, const std::string& type,
                       const std::vector<size_t>& shape, std::string_view bytes,
                       const std::shared_ptr<const std::string_view>& whole) {
  const auto start = reinterpret_cast<uintptr_t>(bytes.data());
  const auto whole_start = reinterpret_cast<uintptr_t>(whole->data());
  const bool has_room =
      start >= whole_start && start + bytes.size() + kReadAhead <= whole_start + whole->size();
  if (!has_room || start % item_size_of(type) != 0) return add(name, type, shape, bytes);
  entries_[name] = {type, shape, {whole, bytes.data()}, bytes.size()};
  built_.clear();
}

const Tensors::Tensor& Tensors::find(const std::string& name, const char* type, size_t item_size,
                                     const std::vector<size_t>& shape) const {
  const auto found = entries_.find(name);
  require(found != entries_.end(), name + " is missing");
  const Tensor& tensor = found->second;
  require(tensor.type == type, name + " has the wrong type");
  require(tensor.shape.size() == shape.size(), name + " has the wrong shape");
  uint64_t bytes = item_size;
  for (size_t i = 0; i < shape.size(); ++i) {
    const size_t dimension = tensor.shape[i];
    require(dimension <= kMaxDimension && (shape[i] == kAnySize || shape[i] == dimension),
            name + " has the wrong shape");
    bytes *= dimension;
  }
  require(bytes == tensor.bytes, name + " has the wrong size");
  tensor.was_read = true;
  return tensor;
}

std::vector<std::string> Tensors::strings(const std::string& name) const {
  const auto bytes = vector<uint8_t>(name);
  std::vector<std::string> strings;
  for (const uint8_t* start = bytes.begin(); start != bytes.end();) {
    const uint8_t* end = std::find(start, bytes.end(), kStringEnd);
    strings.emplace_back(start, end);
    if (end == bytes.end() || !is_well_formed(strings.back())) {
      throw ModelError(name + " holds a malformed string");
    }
    start = end + 1;
  }
  return strings;
}

}  // namespace hinshi
