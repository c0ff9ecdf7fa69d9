#include "tagging/engine.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "tagging/worker.hpp"

namespace hinshi {
namespace {

// Starting a thread takes about as long as tagging a few hundred words.
constexpr size_t kMinWordsPerThread = 2048;
// Threads take sentences from a shared counter, at most this many at a time.
constexpr size_t kMaxSentencesPerTask = 128;

}  // namespace

Engine::Engine(const Tensors& tensors, const Kernels& kernels, Effort effort,
               std::shared_ptr<const Lexicon> lexicon)
    : network_(tensors.shared<Network>()),
      effort_(effort),
      kernels_(kernels),
      lexicon_(lexicon ? lexicon : std::make_shared<Lexicon>(tags().analysis_count())) {
  require(lexicon_->allowed[0].size() == tags().analysis_count(),
          "the lexicon does not fit the model");
}

Engine::~Engine() = default;

const TagSet& Engine::tags() const { return network_->tags; }

void Engine::tag(const Sentences& sentences, TaggingResult& out, TaggingRequest request,
                 size_t threads) const {
  const Detail detail = request.detail;
  const size_t words = sentences.word_count();
  out.analyses.resize(words);
  out.confidence.resize(detail >= Detail::kConfidence ? words : 0);
  out.distribution.assign(detail >= Detail::kDistribution ? words : 0, {});
  out.stages.resize(out.distribution.size());
  out.lemmas.reset(request.lemmas ? words : 0);
  if (request.lemmas) threads = 1;
  threads = std::min(threads, words / kMinWordsPerThread);
  if (threads > 1) threads = std::min<size_t>(threads, std::thread::hardware_concurrency());

  size_t task_size = sentences.size();
  if (threads > 1) task_size = std::min(kMaxSentencesPerTask, sentences.size() / threads + 1);
  std::atomic<size_t> next_sentence{0};
  const auto work = [&] {
    const auto worker = workers_.borrow(*network_, effort_, *lexicon_, kernels_);
    while (true) {
      const size_t begin = next_sentence.fetch_add(task_size);
      if (begin >= sentences.size()) break;
      worker->tag(sentences, begin, std::min(begin + task_size, sentences.size()), request, out);
    }
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace hinshi
