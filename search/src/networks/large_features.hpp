// What the large networks are told: bytes in which 64 stands for 1, for each suit and then for the deal.
// Suits go by slot, trump first, and so do the actions and cards in their outputs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "networks/features.hpp"

namespace pinochle::large {

inline constexpr int kOne = 64;

struct Inputs {
  int suit;
  int deal;

  constexpr int size() const { return kSuits * suit + deal; }
};

inline constexpr Inputs kPolicyInputs = {192, 208};
inline constexpr Inputs kCriticInputs = {128, 160};

// The same action with its suit's slot in place of the suit, or the other way round.
constexpr int slotted(int action, Suit trump) {
  if (action < kFaces) return kRanks * slot_of(Card(action).suit(), trump) + action % kRanks;
  const int married = action - id_of(Action::kMarriageClubs);
  return married >= 0 && married < kSuits ? action - married + (married ^ static_cast<int>(trump)) : action;
}

// Besides the presets', the one way of counting cards that training mixes in: 10 for an ace, a ten or a king.
inline constexpr std::array<int, kRanks> kPlainCardPoints = {0, 0, 0, 10, 10, 10};

// Within this of the target the networks play for the match, and farther away for points.
inline constexpr int kReach = 400;
inline constexpr float kPointsPerMatchReward = 150;
bool plays_for_match(const Table& table, const Rules& rules);

// What a deal is worth to player 0 if they can expect this margin from the rest of it: the final margin, or
// for the match a multiple of the chance to win, less a half, which at level scores counts about the same.
float worth(const Table& table, const Rules& rules, float margin_to_come);

// The points by which each legal action trails the small policy's favourite, by slotted action.
using Points = std::array<float, kActions>;
Points first_guess(const Logits& small, Actions legal, Suit trump);

void describe_for_policy(const Moment& moment, const Rules& rules, const Points& guess,
                         std::span<std::uint8_t> row);
// `guess` is the small value network's margin to come, for player 0. `marked` says that the player to act is
// not the one who is learning.
void describe_for_critic(const TracedState& world, const Rules& rules, float guess, bool marked,
                         std::span<std::uint8_t> row);

// Of the inputs for some fixed deals. Weights that were trained on others are refused.
const std::string& features_hash();

}  // namespace pinochle::large
