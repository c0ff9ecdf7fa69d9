#include "kernels/dispatch.hpp"

#if defined(HINSHI_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(HINSHI_ARM) && defined(_WIN32)
#include <windows.h>
#elif defined(HINSHI_ARM) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace hinshi {
namespace {

#ifdef HINSHI_X86
struct Features {
  bool avx2, avx512_vnni;
};

#ifdef _MSC_VER
Features detect() {
  const auto has = [](unsigned long long bits, unsigned wanted) {
    return (bits & wanted) == wanted;
  };
  int basic[4], extended[4];
  __cpuid(basic, 1);
  if (!has(basic[2], 3u << 27)) return {false, false};  // OSXSAVE and AVX
  __cpuidex(extended, 7, 0);
  const auto saved_registers = _xgetbv(0);
  return {has(saved_registers, 0x06) && has(extended[1], 1u << 5),
          has(saved_registers, 0xE6) && has(extended[1], 0xC0030000) && has(extended[2], 1u << 11)};
}
#else
Features detect() {
  return {__builtin_cpu_supports("avx2") != 0,
          __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
              __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")};
}
#endif
#endif

#ifdef HINSHI_ARM
// The numbers are written out, since older system headers lack their names.
bool has_dot_product() {
#if defined(__APPLE__)
  return true;  // Every Mac with an Arm CPU has it.
#elif defined(_WIN32)
  return IsProcessorFeaturePresent(43);  // PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE
#elif defined(__linux__)
  return getauxval(AT_HWCAP) & (1 << 20);  // HWCAP_ASIMDDP
#else
  return false;
#endif
}
#endif

}  // namespace

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> kernels;
#if defined(HINSHI_X86)
  const Features features = detect();
  if (features.avx512_vnni) kernels.push_back(&kAvx512VnniKernels);
  if (features.avx2) kernels.push_back(&kAvx2Kernels);
#elif defined(HINSHI_ARM)
  if (has_dot_product()) kernels.push_back(&kNeonDotKernels);
  kernels.push_back(&kNeonKernels);
#endif
  kernels.push_back(&kPortableKernels);
  return kernels;
}

}  // namespace hinshi
