#include "tagging/engine.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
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

void run(const Engine& engine, const Sentences& sentences, Tagging& tagging, Request request,
         size_t threads) {
  std::optional<nb::gil_scoped_release> released;
  if (sentences.word_count() >= kLeastWordsToReleaseGil) released.emplace();
  engine.tag(sentences, tagging, request, threads);
}

// `names` holds the object to return for each analysis.
nb::object list_of_tags(const Analysis* begin, const Analysis* end, const nb::tuple& names) {
  PyObject* list = PyList_New(end - begin);
  if (!list) throw nb::python_error();
  for (const Analysis* analysis = begin; analysis != end; ++analysis) {
    PyObject* name = PyTuple_GET_ITEM(names.ptr(), *analysis);
    Py_INCREF(name);
    PyList_SET_ITEM(list, analysis - begin, name);
  }
  return nb::steal(list);
}

void check_names(const Engine& engine, const nb::tuple& names) {
  if (names.size() != engine.tags().analysis_count())
    throw nb::value_error("expected a name for each analysis");
}

nb::object tag(const Engine& engine, nb::handle words, Column column, const nb::tuple& names) {
  check_names(engine, names);
  Sentences sentences;
  Tagging tagging;
  add_sentence(words, sentences);
  run(engine, sentences, tagging, {column}, 1);
  return list_of_tags(tagging.analyses.data(), tagging.analyses.data() + tagging.analyses.size(),
                      names);
}

nb::list tag_batch(const Engine& engine, nb::handle batch, Column column, const nb::tuple& names,
                   size_t threads) {
  check_names(engine, names);
  nb::list results;
  Sentences sentences;
  Tagging tagging;
  const auto flush = [&] {
    run(engine, sentences, tagging, {column}, threads);
    const Analysis* pairs = tagging.analyses.data();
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

Tagging distributions(const Engine& engine, nb::handle words, Column column) {
  Sentences sentences;
  Tagging tagging;
  add_sentence(words, sentences);
  run(engine, sentences, tagging, {column, Detail::kDistribution}, 1);
  return tagging;
}

// For each word, up to `most` pairs of a tag's name and its probability, the likeliest first.
nb::list best_tags(const Engine& engine, nb::handle words, Column column, const nb::tuple& names,
                   size_t most) {
  check_names(engine, names);
  const auto tag_of = [&](const Likely& likely) {
    return engine.tags().tag(likely.analysis, column);
  };
  nb::list results;
  std::vector<Likely> tags;
  for (const auto& distribution : distributions(engine, words, column).distribution) {
    tags.clear();
    for (const Likely& likely : distribution) {
      const auto same = std::find_if(tags.begin(), tags.end(), [&](const Likely& other) {
        return tag_of(other) == tag_of(likely);
      });
      same == tags.end() ? tags.push_back(likely) : void(same->probability += likely.probability);
    }
    std::sort(tags.begin(), tags.end(), [](const Likely& a, const Likely& b) {
      return std::pair(-a.probability, a.analysis) < std::pair(-b.probability, b.analysis);
    });
    nb::list best;
    for (size_t at = 0; at < std::min(most, tags.size()); ++at) {
      const nb::tuple pair =
          nb::make_tuple(names[tags[at].analysis], std::min(tags[at].probability, 1.0f));
      PyObject_GC_UnTrack(pair.ptr());  // A string and a number form no cycle.
      best.append(pair);
    }
    results.append(best);
  }
  return results;
}

void make_engine(Engine* engine, const Tensors& tensors, size_t kernel, bool is_fast,
                 std::shared_ptr<const Lexicon> lexicon) {
  new (engine) Engine(tensors, *supported_kernels().at(kernel),
                      is_fast ? Effort::kFast : Effort::kAccurate, std::move(lexicon));
}

const Binding binding([](nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<Column> columns(module, "Column");
  for (const Column column : kColumns) columns.value(kColumnNames[column], column);

  nb::class_<Engine>(module, "Engine")
      .def("__init__", make_engine, "tensors"_a, "kernel"_a, "is_fast"_a, "lexicon"_a.none())
      .def_prop_ro("kernel", &Engine::kernel_name)
      .def("tag", tag, "words"_a.none(), "column"_a, "names"_a)
      .def("tag_batch", tag_batch)
      .def("best_tags", best_tags, "words"_a.none(), "column"_a, "names"_a, "limit"_a)
      .def("deciding_stages", [](const Engine& engine, nb::handle words) {
        return distributions(engine, words, kUpos).stages;
      });

  module.def("kernel_names", [] {
    std::vector<std::string> names;
    for (const Kernels* kernels : supported_kernels()) names.push_back(kernels->name);
    return names;
  });

  module.def("analyses", [](const Tensors& tensors) {
    const TagSet tags(tensors);
    nb::list analyses;
    for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
      nb::list names;
      for (const Column column : kColumns) names.append(str_of(tags.name(analysis, column)));
      analyses.append(nb::tuple(names));
    }
    return analyses;
  });

  nb::class_<KeyIndex>(module, "KeyIndex")
      .def(nb::init<const Tensors&, const std::string&>())
      .def("__contains__",
           [](const KeyIndex& index, Key key) { return index.find(key) != KeyIndex::kAbsent; });
});

}  // namespace
}  // namespace hinshi
