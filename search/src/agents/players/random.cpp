// The baseline that every other agent has to beat.
#include "pinochle/search/player.hpp"

namespace pinochle::players {
namespace {

class Random final : public Player {
 public:
  About about() const override { return {"random", "picks any legal action"}; }

  Action act(const Turn& turn) const override {
    const Actions legal = turn.view.legal();
    return action_with_id(count_bits(legal) == 1 ? std::countr_zero(legal) : Rng(turn.seed()).pick(legal));
  }
};

}  // namespace

std::unique_ptr<Player> make_random() { return std::make_unique<Random>(); }

}  // namespace pinochle::players
