// Damages a model's tensors as the input says, then loads and uses whatever is accepted.
#include <cstring>

#include "fuzz.hpp"
#include "kernels/dispatch.hpp"
#include "pipeline/pipeline.hpp"

namespace hinshi {
namespace {

struct Edit {
  uint8_t tensor, kind;
  uint16_t place;
  uint32_t value;
};

void apply(const Edit& edit, Tensors& tensors) {
  const auto& entries = tensors.entries();
  const auto [name, entry] = *std::next(entries.begin(), edit.tensor % entries.size());
  std::string bytes(static_cast<const char*>(entry.data.get()), entry.bytes);
  std::vector<size_t> shape = entry.shape;
  size_t& side = shape[edit.place % shape.size()];
  switch (edit.kind % 8) {
    case 0: {  // Leave it out.
      Tensors others;
      for (const auto& [other, kept] : entries) {
        if (other == name) continue;
        others.add(other, kept.type, kept.shape,
                   {static_cast<const char*>(kept.data.get()), kept.bytes});
      }
      tensors = others;
      return;
    }
    case 1:  // Claim another size.
      side = edit.value;
      break;
    case 2:  // Take another size.
      if (side == 0 || bytes.size() / side > 4096) return;
      bytes.resize(bytes.size() / side * (edit.value % 256));
      side = edit.value % 256;
      break;
    case 3:
      if (!bytes.empty()) bytes[edit.place % bytes.size()] = static_cast<char>(edit.value);
      break;
    default:
      if (bytes.size() >= 4)
        std::memcpy(&bytes[edit.place % (bytes.size() / 4) * 4], &edit.value, 4);
  }
  tensors.add(name, entry.type, shape, bytes);
}

void use(const Tensors& tensors, const Kernels& kernels, Effort effort) {
  const Engine engine(tensors, kernels, effort);
  const Pipeline pipeline(tensors, engine);
  Passage passage;
  if (!pipeline.segmenter().can_segment()) return;
  pipeline.segment("Dr. Ann's dogs don't bark at 12km.\nStories, zébras! a@b.co 学生が魚を見た。",
                   false, passage);
  pipeline.tag_and_lemmatise(passage, Detail::kDistribution);
  for (const Analysis analysis : passage.tagging.analyses) {
    if (analysis >= engine.tags().analysis_count()) std::abort();
  }
}

}  // namespace
}  // namespace hinshi

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hinshi;
  Tensors tensors = fuzz_model();
  for (size_t at = 0; at + sizeof(Edit) <= std::min<size_t>(size, 64); at += sizeof(Edit)) {
    Edit edit;
    std::memcpy(&edit, data + at, sizeof edit);
    apply(edit, tensors);
  }
  try {
    const auto kernels = supported_kernels();
    use(tensors, *kernels[size % kernels.size()], size / 3 % 2 ? Effort::kFast : Effort::kAccurate);
  } catch (const ModelError&) {
  }
  return 0;
}
