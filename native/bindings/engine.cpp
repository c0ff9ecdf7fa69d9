// Binds the engine, for tagging lists of words.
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

// A batch is tagged in rounds of this many words for each thread. They stay in the CPU's cache
// between being read and being tagged.
constexpr size_t kWordsInRound = 1 << 15;
// With fewer words, getting the GIL back could take longer than the tagging.
constexpr size_t kMinWordsToReleaseGil = 256;

void run(const Engine& engine, const Sentences& sentences, TaggingResult& tagging,
         TaggingRequest request, size_t threads) {
  std::optional<nb::gil_scoped_release> released;
  if (sentences.word_count() >= kMinWordsToReleaseGil) released.emplace();
  engine.tag(sentences, tagging, request, threads);
}

// Returns a list with the item of `names` for each analysis.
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
  if (names.size() != engine.tags().analysis_count()) {
    throw nb::value_error("expected a name for each analysis");
  }
}

nb::object tag(const Engine& engine, nb::handle words, Column column, const nb::tuple& names) {
  check_names(engine, names);
  Sentences sentences;
  TaggingResult tagging;
  add_sentence(words, sentences);
  run(engine, sentences, tagging, {column}, /*threads=*/1);
  return list_of_tags(tagging.analyses.data(), tagging.analyses.data() + tagging.analyses.size(),
                      names);
}

nb::list tag_batch(const Engine& engine, nb::handle batch, Column column, const nb::tuple& names,
                   size_t threads) {
  check_names(engine, names);
  nb::list results;
  Sentences sentences;
  TaggingResult tagging;
  const auto flush = [&] {
    run(engine, sentences, tagging, {column}, threads);
    const Analysis* analyses = tagging.analyses.data();
    for (size_t i = 0; i < sentences.size(); ++i) {
      results.append(
          list_of_tags(analyses + sentences.begin(i), analyses + sentences.end(i), names));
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

TaggingResult distributions(const Engine& engine, nb::handle words, Column column) {
  Sentences sentences;
  TaggingResult tagging;
  add_sentence(words, sentences);
  run(engine, sentences, tagging, {column, Detail::kDistribution}, /*threads=*/1);
  return tagging;
}

// Sums the probabilities of the analyses that have the same tag in a column. Returns one analysis
// for each tag, with the most likely first.
std::vector<ScoredAnalysis> ranked_tags(const std::vector<ScoredAnalysis>& distribution,
                                        const TagSet& tag_set, Column column) {
  std::vector<ScoredAnalysis> tags;
  tags.reserve(distribution.size());
  for (const ScoredAnalysis& scored : distribution) {
    const auto same = std::find_if(tags.begin(), tags.end(), [&](const ScoredAnalysis& other) {
      return tag_set.tag(other.analysis, column) == tag_set.tag(scored.analysis, column);
    });
    if (same == tags.end()) {
      tags.push_back(scored);
    } else {
      same->probability += scored.probability;
    }
  }
  std::sort(tags.begin(), tags.end(), [](const ScoredAnalysis& a, const ScoredAnalysis& b) {
    return std::pair(-a.probability, a.analysis) < std::pair(-b.probability, b.analysis);
  });
  return tags;
}

// Returns, for each word, up to `limit` pairs of a tag and its probability.
nb::list best_tags(const Engine& engine, nb::handle words, Column column, const nb::tuple& names,
                   size_t limit) {
  check_names(engine, names);
  nb::list results;
  for (const auto& distribution : distributions(engine, words, column).distribution) {
    const std::vector<ScoredAnalysis> tags = ranked_tags(distribution, engine.tags(), column);
    nb::list best;
    for (size_t index = 0; index < std::min(limit, tags.size()); ++index) {
      const nb::tuple pair =
          nb::make_tuple(names[tags[index].analysis], std::min(tags[index].probability, 1.0f));
      PyObject_GC_UnTrack(pair.ptr());  // A string and a number cannot form a cycle.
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
