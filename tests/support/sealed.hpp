// Damage to a weights file or a checkpoint that gets past its checksum.
#pragma once

#include <cstdint>
#include <string>

namespace pinochle::testing {

// Rewrites the last eight bytes as the 64-bit FNV-1a hash of the rest.
inline std::string resealed(std::string bytes) {
  if (bytes.size() < 8) return bytes;
  bytes.resize(bytes.size() - 8);
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(hash >> shift);
  return bytes;
}

}  // namespace pinochle::testing
