// Makes hinshi.Token tuples without running any Python code.
#pragma once

#include "bindings/bindings.hpp"
#include "core/word_id.hpp"
#include "pipeline/token_fields.hpp"

namespace hinshi {

// Takes ownership of a new reference from Python's C API, or throws if the call failed.
inline nb::object owned(PyObject* object) {
  if (!object) throw nb::python_error();
  return nb::steal(object);
}

// Creating and freeing Python objects costs more than tagging does. So tokens share their strings
// and offsets with recent tokens, through two direct-mapped caches. The GIL protects the caches.
class TokenObjects {
 public:
  TokenObjects(const TagSet& tags, nb::type_object type)
      : type_(std::move(type)),
        tags_(tags, [](OptionalText tag) { return tag ? nb::object(str_of(*tag)) : nb::none(); }) {
    nb::list names;
    for_each_field({}, [&](const char* name, auto) { names.append(name); });
    field_count_ = names.size();
    if (!PyType_IsSubtype(token_type(), &PyTuple_Type) ||
        !nb::tuple(names).equal(type_.attr("_fields"))) {
      throw nb::type_error("expected a named tuple with the fields of token_fields.hpp");
    }
  }

  nb::object token_of(const TaggedWord& word) {
    // The garbage collector does not track it, since strings and numbers cannot form a cycle.
    nb::object token = owned(
        reinterpret_cast<PyObject*>(PyObject_GC_NewVar(PyTupleObject, token_type(), field_count_)));
    PyObject** item = reinterpret_cast<PyTupleObject*>(token.ptr())->ob_item;
    std::fill_n(item, field_count_, nullptr);
    for_each_field(word,
                   [&](const char*, auto value) { *item++ = object_of(value).release().ptr(); });
#if PY_VERSION_HEX >= 0x030E0000
    reinterpret_cast<PyTupleObject*>(token.ptr())->ob_hash = -1;  // Not computed yet.
#endif
    return token;
  }

  nb::object object_of(Tag tag) { return tags_[tag]; }
  nb::object object_of(float number) {
    return number == 1 ? one_ : owned(PyFloat_FromDouble(number));
  }

  nb::object object_of(size_t offset) {
    CachedObject<size_t>& cached = offsets_[offset % kCachedOffsets];
    if (!cached.object || cached.key != offset) cached = {offset, owned(PyLong_FromSize_t(offset))};
    return cached.object;
  }

  nb::object object_of(OptionalWord text) {
    if (!text) return nb::none();
    // A longer word's id is a hash, which could collide.
    if (text->size() > WordId::kMaxExactBytes) return str_of(*text);
    const WordId id = WordId::of(*text);
    CachedObject<WordId>& cached = strings_[id.bucket(kStringBits)];
    if (!cached.object || !(cached.key == id)) cached = {id, str_of(*text)};
    return cached.object;
  }

 private:
  // A larger cache of strings loses more to CPU cache misses than it saves.
  static constexpr int kStringBits = 11;
  static constexpr size_t kCachedOffsets = 4096;

  template <class Key>
  struct CachedObject {
    Key key;
    nb::object object;
  };

  PyTypeObject* token_type() const { return reinterpret_cast<PyTypeObject*>(type_.ptr()); }

  nb::type_object type_;
  size_t field_count_;
  TagLabels<nb::object> tags_;
  nb::object one_ = nb::float_(1.0);
  std::vector<CachedObject<WordId>> strings_{size_t{1} << kStringBits};
  std::vector<CachedObject<size_t>> offsets_{kCachedOffsets};
};

}  // namespace hinshi
