#include "pinochle/match.hpp"

#include "pinochle/random.hpp"

namespace pinochle {

Match::Match(std::uint64_t seed, const Rules& rules, int dealer, Scores scores)
    : Match(shuffled_deck(derive_seed(seed, 0)), seed, rules, dealer, scores) {}

Match::Match(const Deck& first, std::uint64_t seed, const Rules& rules, int dealer, Scores scores)
    : seed_(seed), deals_{Deal(first, rules, dealer, scores)} {}

void Match::apply(Action action) {
  deals_.back().apply(action);
  const Table table = deal().state().table;
  if (table.is_over() && table.winner == Table::kNobody) {
    const Deal next(shuffled_deck(derive_seed(seed_, deals_.size())), deal().rules(), table.dealer ^ 1,
                    deal().scores());
    deals_.push_back(next);
  }
}

}  // namespace pinochle
