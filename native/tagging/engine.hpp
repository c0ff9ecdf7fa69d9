// Tags batches of sentences. Any number of threads may call it at once.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "core/sentences.hpp"
#include "kernels/kernels.hpp"
#include "tagging/lexicon.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

class Network;
class Worker;

class Engine {
 public:
  Engine(const Tensors& tensors, const Kernels& kernels, Effort effort = Effort::kAccurate,
         std::shared_ptr<const Lexicon> lexicon = nullptr);
  ~Engine();

  const TagSet& tags() const;
  const Lexicon& lexicon() const { return *lexicon_; }
  const char* kernel_name() const { return kernels_.name; }

  void tag(const Sentences& sentences, Tagging& out, Request request = {},
           size_t threads = 1) const;

 private:
  std::unique_ptr<Worker> take_worker() const;
  void give_back(std::unique_ptr<Worker> worker) const;

  std::unique_ptr<const Network> network_;
  const Kernels& kernels_;
  std::shared_ptr<const Lexicon> lexicon_;
  // No lock, since a fork could leave one held for ever.
  mutable std::array<std::atomic<Worker*>, 64> idle_workers_{};
};

}  // namespace hinshi
