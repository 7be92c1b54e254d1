// Large arrays are mapped directly with mmap. Huge pages make random access cheaper, and unmapping
// returns the memory at once, so freed arrays do not add to the peak.
#include "nodekin/buffer.hpp"

#include <sys/mman.h>

namespace nodekin::detail {
namespace {

constexpr std::align_val_t cache_line{64};
constexpr std::size_t min_mapped_bytes = std::size_t{4} << 20U;

}  // namespace

void* allocate_bytes(std::size_t size) {
  if (size < min_mapped_bytes) return ::operator new(size, cache_line);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_bytes(void* memory, std::size_t size) noexcept {
  if (size < min_mapped_bytes) {
    ::operator delete(memory, cache_line);
  } else {
    munmap(memory, size);
  }
}

}  // namespace nodekin::detail
