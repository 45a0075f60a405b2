// What the fuzzers ask of a parser: it accepts, or it throws std::invalid_argument.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace pinochle::testing {

// Past its end it gives zeros.
class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}
  bool empty() const { return rest_.empty(); }
  int byte() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }
  int word() {
    const int low = byte();
    return low | byte() << 8;
  }

 private:
  std::string_view rest_;
};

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
