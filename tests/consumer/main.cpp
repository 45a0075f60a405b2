// Plays a match between the trained network and random moves. It fails unless the network wins.
#include <cstdio>
#include <exception>
#include <pinochle/match.hpp>
#include <pinochle/search/agent.hpp>

int main() try {
  const pinochle::Agent policy("policy", 1, WEIGHTS);
  const pinochle::Agent random("random", 2);
  pinochle::Match match(7);
  while (!match.is_over()) {
    const int seat = match.deal().player();
    match.apply((seat == 0 ? policy : random).act(match.deal().view(seat)));
  }
  const auto [first, second] = match.deal().scores();
  std::printf("policy %d, random %d\n", first, second);
  return first > second ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
