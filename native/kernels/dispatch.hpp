// Detects which sets of kernels this CPU can run.
#pragma once

#include <vector>

#include "kernels/kernels.hpp"

namespace hinshi {

// Returns the supported sets, the fastest first. The last is always the portable set.
std::vector<const Kernels*> supported_kernels();

}  // namespace hinshi
