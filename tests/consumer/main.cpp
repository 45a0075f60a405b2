// Has the shipped network meet a player of this project's own. It fails unless the network wins.
#include <bit>
#include <cstdio>
#include <exception>
#include <memory>
#include <pinochle/search/referee.hpp>

namespace {

class FirstLegal final : public pinochle::Player {
 public:
  About about() const override { return {"first-legal"}; }
  pinochle::Action act(const pinochle::Turn& turn) const override {
    return pinochle::action_with_id(std::countr_zero(turn.view.legal()));
  }
};

}  // namespace

int main() try {
  const pinochle::Agent own(std::make_shared<FirstLegal>());
  for (const char* spec : {"network", "policy:weights=standard-1"}) {
    const pinochle::Agent shipped(spec, 1, WEIGHTS);
    const auto [first, second] =
        pinochle::play_game(pinochle::Match(7), {shipped, own}, true).deals.back().scores();
    std::printf("%s %d, first-legal %d\n", spec, first, second);
    if (first <= second) return 1;
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
