// The entry point of the tagging engine. It tags batches of tokenized sentences, and any number of
// threads may call it at once. docs/how-it-works.md explains the design.
#pragma once

#include <memory>

#include "core/pool.hpp"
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

  // Tags the sentences into `out`. If the request includes lemmas, only one thread is used.
  void tag(const Sentences& sentences, TaggingResult& out, TaggingRequest request = {},
           size_t threads = 1) const;

 private:
  std::shared_ptr<const Network> network_;
  Effort effort_;
  const Kernels& kernels_;
  std::shared_ptr<const Lexicon> lexicon_;
  mutable Pool<Worker> workers_;
};

}  // namespace hinshi
