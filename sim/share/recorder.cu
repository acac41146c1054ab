// `warpcheck record` links this into the program. The linker's --wrap sends allocations and launches here, and each
// launch then runs alone, with all memory noted before and after it.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "repeat_launch.cuh"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker sets the names
extern "C" cudaError_t __real_cudaMalloc(void** address, size_t size);
extern "C" cudaError_t __real_cudaFree(void* address);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace warpcheck::recorder {
namespace {

struct Buffer {
  std::uint64_t number;  ///< 0 for a variable
  std::string name;
  const void* symbol;
  void* address;
  std::size_t size;
  std::string known;  ///< its contents, as far as the record has them
  bool has_unwritten_news = false;

  /// Empty if nothing has changed.
  std::string news() {
    if (address == nullptr) check(cudaGetSymbolAddress(&address, symbol));
    known.resize(size);
    std::string now(size, '\0');
    check(cudaMemcpy(now.data(), address, size, cudaMemcpyDefault));
    const bool is_owed = std::exchange(has_unwritten_news, false);
    return now == known && !is_owed ? std::string() : known = now;
  }
};

class Recorder {
 public:
  void add_variable(const void* symbol, const char* name, std::size_t size) {
    buffers_.push_back({0, name, symbol, nullptr, size, {}});
  }

  cudaError_t allocated(cudaError_t status, void* const* address, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    if (status != cudaSuccess || size == 0) return status;
    // As in the simulator, so that memory which nothing writes does not differ.
    wait();
    check(cudaMemset(*address, 0, size));
    wait();
    buffers_.push_back({++allocations_, {}, nullptr, *address, size, {}});
    return status;
  }

  /// With `all`, the device is reset.
  void freed(const void* address, bool all) {
    const std::scoped_lock lock(mutex_);
    const auto is_gone = [&](const Buffer& buffer) { return buffer.number != 0 && (all || buffer.address == address); };
    buffers_.erase(std::remove_if(buffers_.begin(), buffers_.end(), is_gone), buffers_.end());
    for (Buffer& buffer : buffers_) buffer.address = all ? nullptr : buffer.address;
  }

  cudaError_t launch(dim3 grid, dim3 block, cudaStream_t stream,
                     const std::function<cudaError_t(cudaStream_t)>& start) {
    const std::scoped_lock lock(mutex_);
    if (is_launching_) return start(stream);
    Writer& out = writer();
    std::size_t in_use = 0;
    for (const Buffer& buffer : buffers_) in_use += buffer.size;
    if (in_use > std::size_t{1} << 30U)
      give_up("a recorded program may hold 1 GiB of device memory: use a smaller input");
    wait();
    std::vector<std::string> before;
    before.reserve(buffers_.size());
    for (Buffer& buffer : buffers_) before.push_back(buffer.news());
    const SmallMemory small = small_memory(grid, block);
    const cudaError_t status = start(stream);
    if (status != cudaSuccess) {
      for (std::size_t index = 0; index < buffers_.size(); ++index)
        buffers_[index].has_unwritten_news = !before[index].empty();
      return status;
    }
    wait();

    out.map(4).text("grid").array(3).number(grid.x).number(grid.y).number(grid.z);
    out.text("block").array(3).number(block.x).number(block.y).number(block.z);
    out.text("buffers").array(buffers_.size());
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
      Buffer& buffer = buffers_[index];
      out.map(6).text("number").number(buffer.number).text("name").text(buffer.name).text("size").number(buffer.size);
      out.text("address").number(reinterpret_cast<std::uintptr_t>(buffer.address));
      out.text("before").bytes(before[index]).text("after").bytes(buffer.news());
    }
    out.text("states");
    if (small.buffers > 0) {
      repeat(start, small);
    } else {
      out.array(0);
    }
    out.flush();
    return status;
  }

  /// Made at the first call, since the CUDA runtime is not ready while variables are registered.
  static Writer& writer() {
    static auto* const made = new Writer;
    return *made;
  }

 private:
  static void wait() {
    // A kernel that waits for the host, or for another kernel, would never end here.
    static std::atomic<std::time_t> waiting_since{0};
    static std::once_flag watched;
    const auto watch = [] {
      constexpr std::time_t kPatience = 60;
      for (;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
        const std::time_t since = waiting_since;
        if (since != 0 && std::time(nullptr) - since > kPatience)
          give_up("a launch has not ended in 60 s; `record` runs each launch alone");
      }
    };
    std::call_once(watched, [&] { std::thread(watch).detach(); });
    waiting_since = std::time(nullptr);
    check(cudaDeviceSynchronize());
    waiting_since = 0;
  }

  /// It has no buffers unless the launch is to be repeated.
  SmallMemory small_memory(dim3 grid, dim3 block) const {
    constexpr double kMostThreads = 64;
    const double threads = 1.0 * grid.x * grid.y * grid.z * block.x * block.y * block.z;
    SmallMemory memory{};
    if (wanted_instances() == 0 || threads < 2 || threads > kMostThreads) return {};
    for (const Buffer& buffer : buffers_) {
      const std::size_t words = (buffer.size + 7) / 8;
      if (memory.buffers == SmallMemory::kMostBuffers || memory.words + words > SmallMemory::kMostWords) return {};
      std::copy(buffer.known.begin(), buffer.known.end(), memory.before + 8 * memory.words);
      memory.addresses[memory.buffers] = static_cast<unsigned char*>(buffer.address);
      memory.sizes[memory.buffers++] = static_cast<unsigned>(buffer.size);
      memory.words += static_cast<unsigned>(words);
    }
    return memory;
  }

  void repeat(const std::function<cudaError_t(cudaStream_t)>& start, const SmallMemory& memory) {
    const std::size_t tally_bytes = Tally::bytes_for(memory.words);
    void* scratch = nullptr;
    check(__real_cudaMalloc(&scratch, tally_bytes + kStressWords * sizeof(unsigned)));
    check(cudaMemset(scratch, 0, tally_bytes));
    for (unsigned index = 0, word = 0; index < memory.buffers; word += (memory.sizes[index++] + 7) / 8)
      check(cudaMemcpy(memory.addresses[index], memory.before + 8 * word, memory.sizes[index], cudaMemcpyDefault));
    wait();
    const Tally tally(scratch, memory.words);
    is_launching_ = true;
    repeat_launch(start, memory, tally, reinterpret_cast<unsigned*>(static_cast<char*>(scratch) + tally_bytes));
    is_launching_ = false;
    tally.write(writer());
    for (const Buffer& buffer : buffers_)
      check(cudaMemcpy(buffer.address, buffer.known.data(), buffer.size, cudaMemcpyDefault));
    check(__real_cudaFree(scratch));
  }

  std::recursive_mutex mutex_;
  std::vector<Buffer> buffers_;
  std::uint64_t allocations_ = 0;
  bool is_launching_ = false;
};

Recorder& recorder() {
  static auto* const made = new Recorder;
  return *made;
}

}  // namespace
}  // namespace warpcheck::recorder

using warpcheck::recorder::recorder;

// The driver reads the names to wrap from these lines. A toolkit may lack some of the functions.
#define WRAP(name, parameters, ...)                                      \
  extern "C" __attribute__((weak)) cudaError_t __real_##name parameters; \
  extern "C" cudaError_t __wrap_##name parameters { return __VA_ARGS__; }
#define LAUNCH(name)                                                                                            \
  WRAP(name, (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream), \
       recorder().launch(grid, block, stream,                                                                   \
                         [&](cudaStream_t on) { return __real_##name(kernel, grid, block, arguments, shared, on); }))

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, readability-redundant-declaration)
extern "C" int __real_main(int count, char** words, char** environment);
extern "C" int __wrap_main(int count, char** words, char** environment) {
  warpcheck::recorder::Recorder::writer().flush();
  return __real_main(count, words, environment);
}
LAUNCH(__cudaLaunchKernel)
LAUNCH(__cudaLaunchKernel_ptsz)
LAUNCH(cudaLaunchKernel)
LAUNCH(cudaLaunchKernel_ptsz)
LAUNCH(cudaLaunchCooperativeKernel)
LAUNCH(cudaLaunchCooperativeKernel_ptsz)
WRAP(cudaMalloc, (void** to, size_t size), recorder().allocated(__real_cudaMalloc(to, size), to, size))
WRAP(cudaMallocHost, (void** to, size_t size), recorder().allocated(__real_cudaMallocHost(to, size), to, size))
WRAP(cudaHostAlloc, (void** to, size_t size, unsigned how),
     recorder().allocated(__real_cudaHostAlloc(to, size, how), to, size))
WRAP(cudaMallocManaged, (void** to, size_t size, unsigned how),
     recorder().allocated(__real_cudaMallocManaged(to, size, how), to, size))
WRAP(cudaMallocAsync, (void** to, size_t size, cudaStream_t on),
     recorder().allocated(__real_cudaMallocAsync(to, size, on), to, size))
WRAP(cudaMallocAsync_ptsz, (void** to, size_t size, cudaStream_t on),
     recorder().allocated(__real_cudaMallocAsync_ptsz(to, size, on), to, size))
WRAP(cudaMallocPitch, (void** to, size_t* pitch, size_t width, size_t height), [&] {
  const cudaError_t status = __real_cudaMallocPitch(to, pitch, width, height);
  return recorder().allocated(status, to, *pitch * height);
}())
WRAP(cudaFree, (void* at), (recorder().freed(at, false), __real_cudaFree(at)))
WRAP(cudaFreeHost, (void* at), (recorder().freed(at, false), __real_cudaFreeHost(at)))
WRAP(cudaFreeAsync, (void* at, cudaStream_t on), (recorder().freed(at, false), __real_cudaFreeAsync(at, on)))
WRAP(cudaFreeAsync_ptsz, (void* at, cudaStream_t on), (recorder().freed(at, false), __real_cudaFreeAsync_ptsz(at, on)))
WRAP(cudaDeviceReset, (), (recorder().freed(nullptr, true), __real_cudaDeviceReset()))
WRAP(__cudaRegisterVar,
     (void** module, char* symbol, char* address, const char* name, int is_extern, size_t size, int is_constant,
      int is_global),
     (recorder().add_variable(symbol, name, size),
      __real___cudaRegisterVar(module, symbol, address, name, is_extern, size, is_constant, is_global)))
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, readability-redundant-declaration)
