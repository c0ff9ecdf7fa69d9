#include "core/tensors.hpp"

#include <algorithm>
#include <new>

#include "core/utf8.hpp"

namespace hinshi {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr size_t kLongestSide = INT32_MAX;

bool is_well_formed(std::string_view text) {
  std::string rewritten;
  for (size_t at = 0; at < text.size();) append_character(rewritten, next_character(text, at));
  return rewritten == text;
}

}  // namespace

void Tensors::add(const std::string& name, const std::string& type,
                  const std::vector<size_t>& shape, std::string_view bytes) {
  std::shared_ptr<void> data(::operator new(bytes.size() + kReadAhead, kCacheLine),
                             [](void* block) { ::operator delete(block, kCacheLine); });
  std::fill_n(std::copy(bytes.begin(), bytes.end(), static_cast<char*>(data.get())), kReadAhead, 0);
  entries_[name] = {type, shape, data, bytes.size()};
}

const Tensors::Entry& Tensors::find(const std::string& name, const char* type, size_t item_size,
                                    const std::vector<size_t>& shape) const {
  const auto found = entries_.find(name);
  require(found != entries_.end(), name + " is missing");
  const Entry& entry = found->second;
  require(entry.type == type, name + " has the wrong type");
  require(entry.shape.size() == shape.size(), name + " has the wrong shape");
  uint64_t bytes = item_size;
  for (size_t i = 0; i < shape.size(); ++i) {
    const size_t side = entry.shape[i];
    require(side <= kLongestSide && (shape[i] == kAnySize || shape[i] == side),
            name + " has the wrong shape");
    bytes *= side;
  }
  require(bytes == entry.bytes, name + " has the wrong size");
  entry.was_read = true;
  return entry;
}

std::vector<std::string> Tensors::strings(const std::string& name) const {
  const auto bytes = vector<uint8_t>(name);
  std::vector<std::string> strings;
  for (const uint8_t* start = bytes.begin(); start != bytes.end();) {
    const uint8_t* end = std::find(start, bytes.end(), 0xFF);
    strings.emplace_back(start, end);
    if (end == bytes.end() || !is_well_formed(strings.back())) {
      throw ModelError(name + " holds a malformed string");
    }
    start = end + 1;
  }
  return strings;
}

}  // namespace hinshi
