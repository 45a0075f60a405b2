// The trained networks, and their file. The manual's page on formats has the layout.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "networks/network.hpp"
#include "pinochle/rules.hpp"

namespace pinochle {

// Values are in these many points.
inline constexpr float kPointsPerUnit = 100;

// How far two lists of points differ in all.
int apart(std::span<const int> some, std::span<const int> others);

namespace large {
struct Networks;
}

// A file of version 1 has four small networks. One of version 2 has large ones too, which correct those
// four, and further small ones that the large ones have taught.
struct Weights final : Model {
  // The shipped ones' names and files, oldest first. A name stands for the same weights for good.
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kShipped = {
      {{"standard-1", "standard.weights"},
       {"presets-1", "presets-1.safetensors"},
       {"presets-2", "presets-2.safetensors"}}};

  // All zeros, in the shapes that this version trains.
  explicit Weights(const Rules& trained_for);

  Rules rules;
  std::uint64_t deals = 0;  // of training
  std::string checksum;     // of the file that they were read from, as 16 hexadecimal digits
  Network policy;           // from a player's position
  Network value;            // the margin still to come, from both hands
  Network playoff;          // the same at the first lead of the playoff
  Network belief;           // the log of how much likelier a concealed hand is than chance would make it
  std::vector<std::shared_ptr<const Weights>> taught;
  std::shared_ptr<const large::Networks> large;

  static constexpr int kNetworks = 4;
  static constexpr std::array<std::string_view, kNetworks> kNames = {"policy", "value", "playoff", "belief"};
  std::array<Network*, kNetworks> networks() { return {&policy, &value, &playoff, &belief}; }
  std::array<const Network*, kNetworks> networks() const { return {&policy, &value, &playoff, &belief}; }

  // The small networks whose rules are the nearest to these.
  const Weights& small_for(const Rules& played) const;
  std::unique_ptr<Evaluator> evaluator(const Rules& played) const override;
  // The large policy's, which knows the history, the rules and the score.
  std::optional<Advantages> advantages(const Moment& moment, const Rules& played) const override;

  // Its own four networks, as a file of version 1.
  std::string to_bytes() const;
  // These throw std::invalid_argument, saying what is wrong. `load` names the file.
  static Weights from_bytes(std::string_view bytes);
  static Weights load(const std::string& path);
  // Tournaments make many agents of one file. The latest few are kept until they change on disk.
  static std::shared_ptr<const Weights> cached(const std::string& path);
  // The file that one of the shipped networks' names stands for, in their folder. Empty for any other text.
  static std::string_view shipped_file(std::string_view name);
};

}  // namespace pinochle
