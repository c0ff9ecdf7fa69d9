// The named arrays of a model file. Every accessor checks the type and shape, and throws ModelError
// if they are wrong, so that a damaged file cannot cause a read out of bounds.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

namespace hinshi {

struct ModelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const std::string& message) {
  if (!condition) throw ModelError(message);
}

// A read-only array that shares ownership of its data, so it may outlive its Tensors.
template <class T>
class Array {
 public:
  Array() = default;
  Array(std::shared_ptr<const void> data, size_t rows, size_t columns)
      : data_(std::static_pointer_cast<const T>(data)), rows_(rows), columns_(columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t size() const { return rows_ * columns_; }
  const T* begin() const { return data_.get(); }
  const T* end() const { return begin() + size(); }
  const T* row(size_t index) const { return begin() + index * columns_; }
  const T& operator[](size_t index) const { return begin()[index]; }

 private:
  std::shared_ptr<const T> data_;
  size_t rows_ = 0;
  size_t columns_ = 1;
};

// safetensors' names for the types that a model may hold.
template <class T>
inline constexpr const char* kTypeName = nullptr;
template <>
inline constexpr const char* kTypeName<uint8_t> = "U8";
template <>
inline constexpr const char* kTypeName<int8_t> = "I8";
template <>
inline constexpr const char* kTypeName<uint16_t> = "U16";
template <>
inline constexpr const char* kTypeName<int16_t> = "I16";
template <>
inline constexpr const char* kTypeName<uint32_t> = "U32";
template <>
inline constexpr const char* kTypeName<int32_t> = "I32";
template <>
inline constexpr const char* kTypeName<float> = "F32";

class Tensors {
 public:
  static constexpr size_t kAnySize = SIZE_MAX;
  // Vector code may read this many bytes past the end of a tensor.
  static constexpr size_t kReadAhead = 16;

  struct Tensor {
    std::string type;
    std::vector<size_t> shape;
    std::shared_ptr<const void> data;
    size_t bytes;
    // Loading rejects a model with an unread tensor, since a newer version must have written it.
    mutable bool was_read = false;
  };

  // Adds a tensor, copying `bytes` to storage that is aligned to a cache line.
  void add(const std::string& name, const std::string& type, const std::vector<size_t>& shape,
           std::string_view bytes);
  // Adds a tensor whose `bytes` are part of the buffer `whole`, such as a mapped file. If they are
  // aligned and can be read ahead of, they are not copied, and `whole` is kept alive.
  void add_part(const std::string& name, const std::string& type, const std::vector<size_t>& shape,
                std::string_view bytes, const std::shared_ptr<const std::string_view>& whole);

  // Returns `T(*this, arguments...)`, reusing an instance that is still alive. This is how the
  // taggers of one model share its network. The result must depend on the tensors alone. Like the
  // accessors, this is not thread-safe.
  template <class T, class... Arguments>
  std::shared_ptr<const T> shared(const Arguments&... arguments) const {
    std::weak_ptr<const void>& cached = built_[typeid(T)];
    auto instance = std::static_pointer_cast<const T>(cached.lock());
    if (!instance) {
      instance = std::make_shared<const T>(*this, arguments...);
      cached = instance;
    }
    return instance;
  }

  bool has(const std::string& name) const { return entries_.count(name) != 0; }
  const std::map<std::string, Tensor>& entries() const { return entries_; }

  template <class T>
  Array<T> vector(const std::string& name, size_t size = kAnySize) const {
    const Tensor& tensor = find(name, kTypeName<T>, sizeof(T), {size});
    return {tensor.data, tensor.shape[0], 1};
  }

  template <class T>
  Array<T> matrix(const std::string& name, size_t rows = kAnySize,
                  size_t columns = kAnySize) const {
    const Tensor& tensor = find(name, kTypeName<T>, sizeof(T), {rows, columns});
    return {tensor.data, tensor.shape[0], tensor.shape[1]};
  }

  // Reads a vector of one value, which must be in [min_value, max_value].
  template <class T>
  T scalar(const std::string& name, T min_value, T max_value) const {
    const T value = vector<T>(name, 1)[0];
    require(value >= min_value && value <= max_value, name + " is out of range");
    return value;
  }

  // Reads a U8 vector that holds valid UTF-8 strings, each followed by the byte 0xFF.
  std::vector<std::string> strings(const std::string& name) const;

 private:
  const Tensor& find(const std::string& name, const char* type, size_t item_size,
                     const std::vector<size_t>& shape) const;

  std::map<std::string, Tensor> entries_;
  mutable std::map<std::type_index, std::weak_ptr<const void>> built_;
};

}  // namespace hinshi
