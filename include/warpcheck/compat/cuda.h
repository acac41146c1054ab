// Many programs include this header and use only the runtime API. The driver API is not supported.
#pragma once

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
