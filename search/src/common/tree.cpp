#include "pinochle/search/tree.hpp"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pinochle::detail {

void* take_pages(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = 2 << 20;
  const std::size_t unit = bytes < kHugePage ? kCacheLine : kHugePage;
  bytes = (bytes + unit - 1) / unit * unit;
  void* const block = std::aligned_alloc(unit, bytes);
  if (block == nullptr) throw std::bad_alloc();
#ifdef __linux__
  if (unit == kHugePage) madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace pinochle::detail
