// A player that takes its policy network's likeliest action, without search.
#pragma once

#include "agents/built_in.hpp"

namespace pinochle {

class PolicyPlayer : public BuiltInPlayer {
 public:
  bool uses_networks() const final { return true; }
  Options options() final;

 protected:
  PolicyPlayer() { solver = true; }

 private:
  Action choose(const Turn& turn, Actions allowed) const final;
  // Its own move, with what each action brings when it plays on for both sides.
  SearchResult search(const Decision& decision) const final;
};

}  // namespace pinochle
