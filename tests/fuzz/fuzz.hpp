// What both fuzzers ask of a parser: it accepts, or it throws std::invalid_argument.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>

namespace pinochle::testing {

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "untrue: %s\n", claim);
  std::abort();
}

template <class Read>
auto accepted(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    require(*error.what() != '\0', "a refusal gives a reason");
    return {};
  }
}

}  // namespace pinochle::testing
