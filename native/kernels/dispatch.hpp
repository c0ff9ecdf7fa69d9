// Which kernels this CPU can run.
#pragma once

#include <vector>

#include "kernels/kernels.hpp"

namespace hinshi {

// Fastest first.
std::vector<const Kernels*> supported_kernels();

}  // namespace hinshi
