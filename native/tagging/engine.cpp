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
    : network_(tensors.shared<Network>()),
      effort_(effort),
      kernels_(kernels),
      lexicon_(lexicon ? lexicon : std::make_shared<Lexicon>(tags().analysis_count())) {
  require(lexicon_->allowed[0].size() == tags().analysis_count(),
          "the lexicon does not fit the model");
}

Engine::~Engine() = default;

const TagSet& Engine::tags() const { return network_->tags; }

void Engine::tag(const Sentences& sentences, Tagging& out, Request request, size_t threads) const {
  const Detail detail = request.detail;
  const size_t words = sentences.word_count();
  out.analyses.resize(words);
  out.confidence.resize(detail >= Detail::kConfidence ? words : 0);
  out.distribution.assign(detail >= Detail::kDistribution ? words : 0, {});
  out.stages.resize(out.distribution.size());
  out.lemmas.reset(request.lemmas ? words : 0);
  if (request.lemmas) threads = 1;
  threads = std::min(threads, words / kLeastWordsForThread);
  if (threads > 1) threads = std::min<size_t>(threads, std::thread::hardware_concurrency());

  const size_t share =
      threads > 1 ? std::min(kSentencesInShare, sentences.size() / threads + 1) : sentences.size();
  std::atomic<size_t> next{0};
  const auto work = [&] {
    const auto worker = workers_.borrow(*network_, effort_, *lexicon_, kernels_);
    for (size_t begin; (begin = next.fetch_add(share)) < sentences.size();) {
      worker->tag(sentences, begin, std::min(begin + share, sentences.size()), request, out);
    }
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace hinshi
