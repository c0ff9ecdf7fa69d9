// Fuzzes the model loader. The input says how to damage the model's tensors. If the model still
// loads, it is used for tagging.
#include <cstring>

#include "fuzz.hpp"
#include "kernels/dispatch.hpp"
#include "pipeline/pipeline.hpp"

namespace hinshi {
namespace {

struct Damage {
  uint8_t tensor;
  uint8_t kind;
  uint16_t position;
  uint32_t value;
};

void apply(const Damage& damage, Tensors& tensors) {
  const auto& entries = tensors.entries();
  const auto [name, tensor] = *std::next(entries.begin(), damage.tensor % entries.size());
  std::string bytes(static_cast<const char*>(tensor.data.get()), tensor.bytes);
  std::vector<size_t> shape = tensor.shape;
  size_t& dimension = shape[damage.position % shape.size()];
  switch (damage.kind % 8) {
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
      dimension = damage.value;
      break;
    case 2:  // Take another size.
      if (dimension == 0 || bytes.size() / dimension > 4096) return;
      bytes.resize(bytes.size() / dimension * (damage.value % 256));
      dimension = damage.value % 256;
      break;
    case 3:
      if (!bytes.empty()) bytes[damage.position % bytes.size()] = static_cast<char>(damage.value);
      break;
    default:
      if (bytes.size() >= 4) {
        std::memcpy(&bytes[damage.position % (bytes.size() / 4) * 4], &damage.value, 4);
      }
  }
  tensors.add(name, tensor.type, shape, bytes);
}

void use(const Tensors& tensors, const Kernels& kernels, Effort effort) {
  const Engine engine(tensors, kernels, effort);
  const Pipeline pipeline(tensors, engine);
  Passage passage;
  if (!pipeline.segmenter().can_segment()) return;
  pipeline.segment("Dr. Ann's dogs don't bark at 12km.\nStories, zébras! a@b.co 学生が魚を見た。",
                   false, passage);
  pipeline.tag_and_lemmatize(passage, Detail::kDistribution);
  for (const Analysis analysis : passage.tagging.analyses) {
    if (analysis >= engine.tags().analysis_count()) std::abort();
  }
}

}  // namespace
}  // namespace hinshi

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hinshi;
  Tensors tensors = fuzz_model();
  for (size_t index = 0; index + sizeof(Damage) <= std::min<size_t>(size, 64);
       index += sizeof(Damage)) {
    Damage damage;
    std::memcpy(&damage, data + index, sizeof damage);
    apply(damage, tensors);
  }
  try {
    const auto kernels = supported_kernels();
    use(tensors, *kernels[size % kernels.size()], size / 3 % 2 ? Effort::kFast : Effort::kAccurate);
  } catch (const ModelError&) {
  }
  return 0;
}
