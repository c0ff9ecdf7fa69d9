#include "tagging/engine.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "tagging/worker.hpp"

namespace hinshi {
namespace {

// A thread costs about as much to start as a few hundred words do to tag.
constexpr size_t kLeastWordsForThread = 2048;
constexpr size_t kSentencesInShare = 128;

}  // namespace

Engine::Engine(const Tensors& tensors, const Kernels& kernels, Effort effort,
               std::shared_ptr<const Lexicon> lexicon)
    : network_(std::make_unique<Network>(tensors, effort)),
      kernels_(kernels),
      lexicon_(lexicon ? lexicon : std::make_shared<Lexicon>(tags().analysis_count())) {
  require(lexicon_->allowed[0].size() == tags().analysis_count(),
          "the lexicon does not fit the model");
}

Engine::~Engine() {
  for (auto& place : idle_workers_) delete place.load();
}

const TagSet& Engine::tags() const { return network_->tags; }

void Engine::tag(const Sentences& sentences, Tagging& out, Request request, size_t threads) const {
  const Detail detail = request.detail;
  const size_t words = sentences.word_count();
  out.analyses.resize(words);
  out.confidence.resize(detail >= Detail::kConfidence ? words : 0);
  out.distribution.assign(detail >= Detail::kDistribution ? words : 0, {});
  out.stages.resize(out.distribution.size());
  threads = std::min(threads, words / kLeastWordsForThread);
  if (threads > 1) threads = std::min<size_t>(threads, std::thread::hardware_concurrency());

  const size_t share =
      threads > 1 ? std::min(kSentencesInShare, sentences.size() / threads + 1) : sentences.size();
  std::atomic<size_t> next{0};
  const auto work = [&] {
    // A worker that throws is dropped, with whatever it had half done.
    auto worker = take_worker();
    for (size_t begin; (begin = next.fetch_add(share)) < sentences.size();) {
      worker->tag(sentences, begin, std::min(begin + share, sentences.size()), request.finest, out);
    }
    give_back(std::move(worker));
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (auto& helper : helpers) helper.get();
}

std::unique_ptr<Worker> Engine::take_worker() const {
  for (auto& place : idle_workers_) {
    if (Worker* worker = place.exchange(nullptr)) return std::unique_ptr<Worker>(worker);
  }
  return std::make_unique<Worker>(*network_, *lexicon_, kernels_);
}

void Engine::give_back(std::unique_ptr<Worker> worker) const {
  for (auto& place : idle_workers_) {
    Worker* empty = nullptr;
    if (place.compare_exchange_strong(empty, worker.get())) return void(worker.release());
  }
}

}  // namespace hinshi
