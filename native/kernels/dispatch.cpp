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
struct CpuFeatures {
  bool avx2;
  bool avx512_vnni;
};

#ifdef _MSC_VER
CpuFeatures detect() {
  // The bits that CPUID and XGETBV report.
  constexpr unsigned kOsxsaveAndAvx = 3u << 27;
  constexpr unsigned kAvx2 = 1u << 5;
  constexpr unsigned kAvx512 = 0xC0030000;  // F, DQ, BW and VL
  constexpr unsigned kAvx512Vnni = 1u << 11;
  constexpr unsigned kSavesAvxRegisters = 0x06;
  constexpr unsigned kSavesAvx512Registers = 0xE6;
  const auto has = [](unsigned long long bits, unsigned wanted) {
    return (bits & wanted) == wanted;
  };
  int basic[4];
  int extended[4];
  __cpuid(basic, 1);
  if (!has(basic[2], kOsxsaveAndAvx)) return {false, false};
  __cpuidex(extended, 7, 0);
  const auto saved_registers = _xgetbv(0);
  const bool has_avx2 = has(saved_registers, kSavesAvxRegisters) && has(extended[1], kAvx2);
  const bool has_avx512 = has(saved_registers, kSavesAvx512Registers) && has(extended[1], kAvx512);
  return {has_avx2, has_avx512 && has(extended[2], kAvx512Vnni)};
}
#else
CpuFeatures detect() {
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
  const CpuFeatures features = detect();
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
