// Prints hashes of everything that each supported set of kernels computes, from random arguments
// and from the text on standard input. .ci/other-cpus checks that all sets on all CPUs print the
// same.
//
// digests MODEL_DUMP [--fastest] < TEXT
#include <cinttypes>
#include <cstdio>
#include <iostream>
#include <iterator>

#include "kernels/dispatch.hpp"
#include "pipeline/pipeline.hpp"
#include "tests/cpus/trials.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace hinshi {

extern const Kernels kEmulatedKernels;

namespace {

constexpr int kTrials = 300;

void print(const std::string& kernels, const char* part, const Digest& digest) {
  std::printf("%s %s %zu %016" PRIx64 "\n", kernels.c_str(), part, digest.bytes, digest.hash);
}

void print_trials(const std::string& name, const Kernels& kernels) {
  for (const auto& [part, run] : kKernelTrials) {
    Trial trial{kernels};
    for (int i = 0; i < kTrials; ++i) run(trial);
    print(name, part, trial.digest);
  }
}

Digest digest_of(const Sentences& sentences) {
  Digest digest;
  for (size_t word = 0; word < sentences.word_count(); ++word) {
    digest.add(sentences.word(word).data(), sentences.word(word).size());
    digest.add("\n", 1);
  }
  for (size_t sentence = 0; sentence < sentences.size(); ++sentence) {
    const size_t end = sentences.end(sentence);
    digest.add(&end, 1);
  }
  return digest;
}

template <class T>
Digest digest_of(const std::vector<T>& values) {
  Digest digest;
  digest.add(values.data(), values.size());
  return digest;
}

void print_tagging(const std::string& name, const Kernels& kernels, const Tensors& model,
                   const std::string& text) {
  const Engine engine(model, kernels);
  const Pipeline pipeline(model, engine);
  Passage passage;
  pipeline.segment(text, false, passage);
  require(passage.words().word_count() > 0, "there is no text on standard input");
  print(name, "words", digest_of(passage.words()));
  pipeline.tag(passage, {});
  print(name, "tags", digest_of(passage.tagging.analyses));
  pipeline.tag_and_lemmatize(passage, Detail::kConfidence);
  print(name, "confidences", digest_of(passage.tagging.confidence));
  const std::string_view lemmas = passage.tagging.lemmas.bytes();
  print(name, "lemmas", digest_of(std::vector<char>(lemmas.begin(), lemmas.end())));
}

}  // namespace
}  // namespace hinshi

int main(int count, char** arguments) {
  using namespace hinshi;
  const Tensors model = read_dump(count >= 2 ? arguments[1] : nullptr);
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  const auto print_all = [&](const std::string& name, const Kernels& kernels) {
    print_trials(name, kernels);
    print_tagging(name, kernels, model, text);
  };
  std::vector<const Kernels*> chosen = supported_kernels();
  if (count == 3 && std::string_view(arguments[2]) == "--fastest") chosen.resize(1);
  for (const Kernels* kernels : chosen) print_all(kernels->name, *kernels);
#ifdef HINSHI_EMULATED
  print_all(std::string("emulated-") + kEmulatedKernels.name, kEmulatedKernels);
#endif
}
