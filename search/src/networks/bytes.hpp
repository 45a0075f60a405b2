// The frame that weights and checkpoints share: a magic word, a version, little-endian fields, a checksum.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pinochle {

// 64-bit FNV-1a.
inline std::uint64_t checksum_of(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

inline std::string hexadecimal(std::uint64_t number) {
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[number >> shift & 15];
  return digits;
}

class ByteWriter {
 public:
  ByteWriter(std::string_view magic, int version) : bytes_(magic) { number(version, 4); }

  void number(std::uint64_t value, int size = 8) {
    for (int i = 0; i < size; ++i) bytes_ += static_cast<char>(value >> (8 * i));
  }
  void text(std::string_view value) {
    number(value.size(), 4);
    bytes_ += value;
  }
  void floats(std::span<const float> values) {
    for (const float value : values) number(std::bit_cast<std::uint32_t>(value), 4);
  }
  std::string finish() {
    number(checksum_of(bytes_));
    return std::move(bytes_);
  }

 private:
  std::string bytes_;
};

// Throws std::invalid_argument, with a reason that reads on from the file's name.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string_view magic, std::uint64_t version, const std::string& kind)
      : rest_(bytes) {
    if (!bytes.starts_with(magic)) throw std::invalid_argument("it is not a " + kind + " of pinochle-ai");
    take(magic.size());
    if (const std::uint64_t found = number(4); found != version) {
      throw std::invalid_argument("it has format version " + std::to_string(found) +
                                  ", and this release reads " + std::to_string(version));
    }
    const std::string_view body = take(rest_.size() < 8 ? 8 : rest_.size() - 8);
    if (number() != checksum_of(bytes.substr(0, bytes.size() - 8))) {
      throw std::invalid_argument("it is damaged or cut short: its checksum does not match");
    }
    rest_ = body;
  }

  std::uint64_t number(int size = 8) {
    const std::string_view field = take(size);
    std::uint64_t value = 0;
    for (int i = 0; i < size; ++i) value |= std::uint64_t{static_cast<unsigned char>(field[i])} << (8 * i);
    return value;
  }
  std::string_view text() { return take(number(4)); }
  void floats(std::span<float> values) {
    // Far above any trained weight, and low enough that no sum of them overflows.
    constexpr float kLargest = 1e6F;
    for (float& value : values) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(number(4)));
      if (!(std::abs(value) <= kLargest))
        throw std::invalid_argument("it holds a number that no network can use");
    }
  }
  void finish() const {
    if (!rest_.empty()) throw std::invalid_argument("it is longer than its header says");
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw std::invalid_argument("it is cut short");
    const std::string_view field = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return field;
  }

  std::string_view rest_;
};

}  // namespace pinochle
