// Makes hinshi.Token tuples without running any Python code.
#pragma once

#include "bindings/bindings.hpp"
#include "core/word_id.hpp"
#include "pipeline/token_fields.hpp"

namespace hinshi {

inline nb::object owned(PyObject* object) {
  if (!object) throw nb::python_error();
  return nb::steal(object);
}

// Making and freeing objects costs more than tagging does, so tokens share their strings and
// offsets with earlier tokens. The GIL guards the tables.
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
    // The collector is not told of it: strings and numbers form no cycle.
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
    Slot<size_t>& slot = offsets_[offset % kOffsetSlots];
    if (!slot.object || slot.key != offset) slot = {offset, owned(PyLong_FromSize_t(offset))};
    return slot.object;
  }

  nb::object object_of(OptionalWord text) {
    if (!text) return nb::none();
    if (text->size() > kLongestShared) return str_of(*text);
    const WordId id = WordId::of(*text);
    Slot<WordId>& slot = strings_[id.place(kStringBits)];
    if (!slot.object || !(slot.key == id)) slot = {id, str_of(*text)};
    return slot.object;
  }

 private:
  static constexpr int kStringBits =
      11;  // A larger table loses more to cache misses than it saves.
  static constexpr size_t kLongestShared = 11;  // A WordId holds no more bytes exactly.
  static constexpr size_t kOffsetSlots = 4096;

  template <class Key>
  struct Slot {
    Key key;
    nb::object object;
  };

  PyTypeObject* token_type() const { return reinterpret_cast<PyTypeObject*>(type_.ptr()); }

  nb::type_object type_;
  size_t field_count_;
  TagLabels<nb::object> tags_;
  nb::object one_ = nb::float_(1.0);
  std::vector<Slot<WordId>> strings_{size_t{1} << kStringBits};
  std::vector<Slot<size_t>> offsets_{kOffsetSlots};
};

}  // namespace hinshi
