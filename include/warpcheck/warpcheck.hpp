// The lambda API: see docs/lambda-api.md.
#pragma once

#include <warpcheck/atomic.hpp>
#include <warpcheck/device.hpp>
#include <warpcheck/report.hpp>
#include <warpcheck/thread.hpp>
