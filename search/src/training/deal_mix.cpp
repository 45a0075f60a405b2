#include "training/deal_mix.hpp"

#include <algorithm>

#include "networks/large_features.hpp"

namespace pinochle {
namespace {

constexpr int kDealsPerDoubleMeld = 20;
constexpr int kDealsPerEndOfMatch = 5;

Rules variant_of(Rules rules, Rng& rng) {
  const auto sometimes = [&rng](int times) { return rng.below(times) == 0; };
  for (bool* option :
       {&rules.fresh_card, &rules.played_dix_scores, &rules.free_dix, &rules.rounding, &rules.raise_pinochle})
    *option ^= static_cast<int>(sometimes(4));
  if (sometimes(4)) rules.must_head = static_cast<MustHead>(rng.below(2));
  if (sometimes(4)) rules.counting = static_cast<Counting>(rng.below(2));
  if (sometimes(4)) rules.card_points = large::kPlainCardPoints;
  return rules;
}

}  // namespace

Rules mixed_rules(Rng& rng) {
  const std::array presets = {Rules(), Rules::classic(), Rules::american()};
  const int kind = rng.below(10);
  return kind < 9 ? presets[kind < 5 ? 0 : kind < 7 ? 1 : 2] : variant_of(presets[rng.below(3)], rng);
}

Deck training_deck(Rng& rng, int deals_per_double_meld) {
  Deck deck = shuffled_deck(rng.next());
  if (rng.below(deals_per_double_meld) > 0) return deck;
  const int around = rng.below(12);
  const Faces faces = around < 4 ? faces_of(kAroundRanks[around]) : kPinochleFaces;
  int place = kHandSize * rng.below(2);
  const int end = place + 2 * count_bits(faces) - rng.below(2);
  // Brings the cards to the front of that hand, and leaves the rest as shuffled.
  for (const int first = place; place < end; ++place) {
    int from = 0;
    do {
      from = rng.below(kDeckSize);
    } while ((deck[from].bit() & faces) == 0 || (from >= first && from < place));
    std::swap(deck[place], deck[from]);
  }
  return deck;
}

Deal training_deal(const std::optional<Rules>& rules, Rng& rng) {
  Rules played = rules ? *rules : mixed_rules(rng);
  const Deck deck = training_deck(rng, kDealsPerDoubleMeld);
  const int dealer = rng.below(2);
  if (rng.below(kDealsPerEndOfMatch) > 0) {
    played.target = kMaxTarget;
    return Deal(deck, played, dealer);
  }
  // The networks see what each player needs, not the target. The last deal of a match counts the most.
  played.target = 1000;
  const int reach = rng.below(2) == 0 ? large::kReach : large::kReach / 2;
  const int needs = 1 + rng.below(reach);
  const int other_needs = 1 + rng.below(rng.below(4) == 0 ? played.target : reach);
  Scores scores = {played.target - needs, played.target - other_needs};
  rng.shuffle(scores);
  return Deal(deck, played, dealer, scores);
}

}  // namespace pinochle
