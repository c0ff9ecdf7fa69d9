#include "tagging/engine.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/word_lists.hpp"
#include "core/key_index.hpp"
#include "kernels/dispatch.hpp"

namespace hinshi {
namespace {

// Small enough that the words stay in the cache between reading and tagging them.
constexpr size_t kWordsInRound = 1 << 15;
// For fewer, getting the GIL back can take longer than the tagging.
constexpr size_t kLeastWordsToReleaseGil = 256;

void run(const Engine& engine, const Sentences& sentences, Tagged& tagged, Detail detail,
         size_t threads) {
  std::optional<nb::gil_scoped_release> released;
  if (sentences.word_count() >= kLeastWordsToReleaseGil) released.emplace();
  engine.tag(sentences, tagged, detail, threads);
}

// `names` holds the object to return for each pair.
nb::object list_of_tags(const Pair* begin, const Pair* end, const nb::tuple& names) {
  PyObject* list = PyList_New(end - begin);
  if (!list) throw nb::python_error();
  for (const Pair* pair = begin; pair != end; ++pair) {
    PyObject* name = PyTuple_GET_ITEM(names.ptr(), *pair);
    Py_INCREF(name);
    PyList_SET_ITEM(list, pair - begin, name);
  }
  return nb::steal(list);
}

void check_names(const Engine& engine, const nb::tuple& names) {
  if (names.size() != engine.tags().pair_count()) throw nb::value_error("expected a name a pair");
}

nb::object tag(const Engine& engine, nb::handle words, const nb::tuple& names) {
  check_names(engine, names);
  Sentences sentences;
  Tagged tagged;
  add_sentence(words, sentences);
  run(engine, sentences, tagged, Detail::kPairs, 1);
  return list_of_tags(tagged.pairs.data(), tagged.pairs.data() + tagged.pairs.size(), names);
}

nb::list tag_batch(const Engine& engine, nb::handle batch, const nb::tuple& names, size_t threads) {
  check_names(engine, names);
  nb::list results;
  Sentences sentences;
  Tagged tagged;
  const auto flush = [&] {
    run(engine, sentences, tagged, Detail::kPairs, threads);
    const Pair* pairs = tagged.pairs.data();
    for (size_t i = 0; i < sentences.size(); ++i) {
      results.append(list_of_tags(pairs + sentences.begin(i), pairs + sentences.end(i), names));
    }
    sentences.clear();
    if (PyErr_CheckSignals()) throw nb::python_error();
  };
  for (const nb::handle words : batch) {
    add_sentence(words, sentences);
    if (sentences.word_count() / kWordsInRound >= threads) flush();
  }
  flush();
  return results;
}

// For each word, (pair, probability) for the pairs that are possible: the chosen one first.
nb::list likely_pairs(const Engine& engine, nb::handle words) {
  Sentences sentences;
  Tagged tagged;
  add_sentence(words, sentences);
  run(engine, sentences, tagged, Detail::kDistribution, 1);
  nb::list results;
  const size_t count = engine.tags().pair_count();
  for (size_t word = 0; word < sentences.word_count(); ++word) {
    nb::list likely;
    for (size_t step = 0; step < count; ++step) {
      const size_t pair = (tagged.pairs[word] + step) % count;
      const float probability = tagged.distribution[word * count + pair];
      if (probability > 0) likely.append(nb::make_tuple(pair, probability));
    }
    results.append(likely);
  }
  return results;
}

void make_engine(Engine* engine, const Tensors& tensors, size_t kernel, const nb::dict& constraints,
                 const std::vector<std::vector<Pair>>& allowed) {
  Lexicon lexicon{{}, allowed};
  std::string buffer;
  for (const auto [word, constraint] : constraints) {
    lexicon.constraints.emplace(utf8_of(nb::str(word).ptr(), buffer),
                                nb::cast<uint32_t>(constraint));
  }
  new (engine) Engine(tensors, *supported_kernels().at(kernel), std::move(lexicon));
}

const Binding binding([](nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Engine>(module, "Engine")
      .def("__init__", make_engine)
      .def_prop_ro("kernel", &Engine::kernel_name)
      .def("tag", tag, "words"_a.none(), "names"_a)
      .def("tag_batch", tag_batch)
      .def("likely_pairs", likely_pairs, "words"_a.none());

  module.def("kernel_names", [] {
    std::vector<std::string> names;
    for (const Kernels* kernels : supported_kernels()) names.push_back(kernels->name);
    return names;
  });

  module.def("tag_pairs", [](const Tensors& tensors) {
    const TagSet tags(tensors);
    nb::list pairs;
    for (Pair pair = 0; pair < tags.pair_count(); ++pair) {
      pairs.append(nb::make_tuple(str_of(tags.name(pair, kUpos)), str_of(tags.name(pair, kXpos))));
    }
    return pairs;
  });

  nb::class_<KeyIndex>(module, "KeyIndex")
      .def(nb::init<const Tensors&, const std::string&>())
      .def("__contains__",
           [](const KeyIndex& index, Key key) { return index.find(key) != KeyIndex::kAbsent; });
});

}  // namespace
}  // namespace hinshi
