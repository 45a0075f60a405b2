// Whole decks that fit a view, each as likely as it makes all that the opponent has done in the deal.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/sampler.hpp"
#include "pinochle/view.hpp"
#include "rollouts/opponent.hpp"

namespace pinochle {

// Puts the cards that have been drawn back into a sampled world's stock, for an Opponent to retrace.
void show_past(const Deck& deck, State& world);

// A Metropolis chain for each particle, which swaps cards among the opponent's first hand, their draws and
// the stock. For a player whose turn it is, in the stock phase. The view needs its history, and must outlive
// this object. Keep one for each thread.
class Particles {
 public:
  struct Sample {
    Deck deck;
    int type;
  };

  Particles(const View& view, Opponent& opponent);

  // One particle for each deck, which must fit the view.
  void start(std::span<const Deck> decks, Rng& rng);
  // Decks that fit the view, from samples that fitted the same player's view when `earlier` actions had been
  // taken. `count` are drawn from at most `candidates`, by how well each explains what has happened since.
  // None, if nothing does.
  std::vector<Deck> follow_on(std::span<const Sample> samples, int earlier, int candidates, int count,
                              Rng& rng);

  // Each particle tries so many swaps.
  void stir(int swaps);
  // Each particle draws its opponent's type anew, from those that would explain its deck.
  void reconsider();

  int size() const { return static_cast<int>(chains_.size()); }
  std::size_t types() const { return opponent_.types().size(); }
  const OpponentType& type(int particle) const { return opponent_.types()[chains_[particle].type]; }
  Cards concealed(int particle) const { return chains_[particle].past.concealed; }
  Sample sample(int particle) const { return {chains_[particle].past.deck, chains_[particle].type}; }
  // With today's stock shuffled.
  State world(int particle, Rng& rng) const;

 private:
  // A card for each trick, a declaration after each, and two dixes.
  static constexpr int kMostChoices = 2 * kStockTricks + 2;

  // A moment at which the opponent acted.
  struct Choice {
    TracedState world;
    Event event;
    int draws;  // that they had made
  };

  struct Past {
    Deck deck;
    Cards concealed;                        // today
    std::array<Cards, kMostChoices> hands;  // concealed at each choice
    std::array<float, kMostChoices> log_chances;
  };

  struct Chain {
    Past past;
    Past proposal;
    Rng rng{0};  // its own, so that it goes the same way whichever others it is stirred with
    int type = 0;
    std::uint32_t open = 0;  // the choices that the proposal has still to explain
    float slack = 0;         // it is refused once their log chances have used this up
    int swaps = 0;           // left to try

    // The latest, which is the likeliest to refuse it.
    int choice() const { return std::bit_width(open) - 1; }
  };

  // Chains come back to the same hands again and again.
  struct Known {
    std::uint64_t key = 0;
    float log_chance = 0;
  };

  bool retrace(Past& past) const;
  double deal_on(Deck& deck, int first_slot, Rng& rng) const;
  bool ask(const Past& past, int choice);
  void answer();
  float log_chance(int question, int choice, int type) const;
  void propose(Chain& chain) const;
  static void settle(Chain& chain, float log_chance);
  bool needs_answer(Chain& chain);
  static std::uint64_t key_of(const Chain& chain);
  Known& known(std::uint64_t key) { return known_[Rng(key).next() % known_.size()]; }

  const View& view_;
  Opponent& opponent_;
  Sampler sampler_;
  Deck deck_;  // any that fits the view
  std::vector<Choice> choices_;
  std::vector<int> places_;  // in a deck: the opponent's first hand, their draws, and today's stock
  int secrets_ = 0;          // how many of those have been the opponent's
  std::vector<Chain> chains_;
  std::vector<TracedState> questions_;
  std::vector<Logits> answers_;
  std::vector<Known> known_ = std::vector<Known>(1 << 14);
};

}  // namespace pinochle
