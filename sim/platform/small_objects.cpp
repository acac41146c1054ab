#include "sim/platform/small_objects.hpp"

#include <cstdint>
#include <mutex>
#include <new>
#include <utility>

#include "sim/platform/spin.hpp"
#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

// A sanitizer has to see each object come and go.
void* allocate_small_object() { return operator new(kSmallObjectSize); }
void free_small_object(void* object) noexcept { operator delete(object); }

#else

namespace {

constexpr std::size_t kBatch = 256;
constexpr std::size_t kBatchSize = kBatch * kSmallObjectSize;

struct FreeObject {
  FreeObject* next;
  FreeObject* next_batch;
};

/// A thread that ends takes fewer than two batches with it.
struct Stock {
  FreeObject* to_use = nullptr;
  FreeObject* freed = nullptr;
  std::size_t freed_count = 0;
};
thread_local constinit Stock stock;

struct Store {
  SpinLock lock;
  FreeObject* batches = nullptr;
  std::byte* unused = nullptr;
  std::byte* end = nullptr;
};
constinit Store store;

FreeObject* take_batch() {
  constexpr std::size_t kSlab = 32 * kHugePage;
  std::unique_lock lock(store.lock);
  if (store.batches != nullptr) return std::exchange(store.batches, store.batches->next_batch);
  if (store.unused == store.end) {
    store.unused = reserve_pages(kSlab);
    store.end = store.unused + kSlab;
    // Most programs need no more than this.
    constexpr std::size_t kSmallStart = kHugePage / 2;
    prefer_huge_pages(store.unused + kSmallStart, kSlab - kSmallStart);
  }
  std::byte* const first = std::exchange(store.unused, store.unused + kBatchSize);
  lock.unlock();
  FreeObject* list = nullptr;
  for (std::size_t index = kBatch; index-- > 0;) list = new (first + index * kSmallObjectSize) FreeObject{list};
  return list;
}

}  // namespace

void* allocate_small_object() {
  if (stock.freed != nullptr) {
    --stock.freed_count;
    return std::exchange(stock.freed, stock.freed->next);
  }
  if (stock.to_use == nullptr) stock.to_use = take_batch();
  return std::exchange(stock.to_use, stock.to_use->next);
}

void free_small_object(void* object) noexcept {
  stock.freed = new (object) FreeObject{stock.freed};
  if (++stock.freed_count < kBatch) return;
  stock.freed_count = 0;
  const std::scoped_lock lock(store.lock);
  stock.freed->next_batch = std::exchange(store.batches, stock.freed);
  stock.freed = nullptr;
}

#endif

}  // namespace warpcheck::sim
