// Turns preprocessed CUDA into C++, with checks on local arrays. It keeps every token on its line.
#pragma once

#include <string>
#include <string_view>

namespace warpcheck::rewriter {

std::string rewrite(std::string_view preprocessed);

/// Makes one text of a source's two passes, without and with `__CUDA_ARCH__`. A function that both sides may call
/// gets both bodies, and picks one as it runs.
std::string merge_passes(std::string_view host_pass, std::string_view device_pass);

}  // namespace warpcheck::rewriter
