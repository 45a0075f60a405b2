// The trained networks, and their file. docs/formats.md has the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "networks/network.hpp"
#include "pinochle/rules.hpp"

namespace pinochle {

// Values are in these many points.
inline constexpr float kPointsPerUnit = 100;

struct Weights final : Model {
  // All zeros, in the shapes that this version trains.
  explicit Weights(const Rules& trained_for);

  Rules rules;
  std::uint64_t deals = 0;  // of training
  std::string checksum;     // of the file that they were read from, as 16 hexadecimal digits
  Network policy;           // from a player's position
  Network value;            // the margin still to come, from both hands
  Network playoff;          // the same at the first lead of the playoff
  Network belief;           // the log of how much likelier a concealed hand is than chance would make it

  static constexpr int kNetworks = 4;
  std::array<Network*, kNetworks> networks() { return {&policy, &value, &playoff, &belief}; }
  std::array<const Network*, kNetworks> networks() const { return {&policy, &value, &playoff, &belief}; }

  std::unique_ptr<Evaluator> evaluator(const Rules& played) const override;

  std::string to_bytes() const;
  // These throw std::invalid_argument, saying what is wrong. `load` names the file.
  static Weights from_bytes(std::string_view bytes);
  static Weights load(const std::string& path);
  // Tournaments make many agents of one file. The latest few are kept until they change on disk.
  static std::shared_ptr<const Weights> cached(const std::string& path);
};

}  // namespace pinochle
