#include "solver/floors.hpp"

#include <algorithm>
#include <utility>

namespace pinochle::solver {
namespace {

constexpr int kUnbounded = -kBroken;

// One suit's game for one player, given the floors of all smaller layouts.
class SuitGame {
 public:
  SuitGame(const Layouts& layouts, const std::vector<Floors>& floors, LayoutId id, bool trump)
      : layouts_(layouts), floors_(floors), me_(layouts[id]), they_(layouts[me_.turned]), trump_(trump) {}

  // Fills my places in the floors of the layouts in which I lead, and in which they do.
  void solve(Floors& mine, Floors& theirs) const {
    const auto set = [&](Promise promise, int on_lead, int off_lead) {
      mine.by_promise[promise].leader = static_cast<std::int16_t>(on_lead);
      theirs.by_promise[promise].other = static_cast<std::int16_t>(off_lead);
    };
    set(kSweep, me_.mine == 0 && trump_ && me_.theirs > 0 ? kBroken : sweep(), total());
    for (const Promise promise : {kNothing, kNoRuffs, kControl}) {
      if (trump_) {
        const int on_lead = trumps_on_lead(promise);
        set(promise, on_lead, trumps_off_lead(promise, on_lead));
      } else {
        const int off_lead = side_off_lead(promise, mine);
        set(promise, std::max(off_lead, cash(promise)), off_lead);
      }
    }
  }

 private:
  int total() const {
    if (me_.mine + me_.theirs == 0) return trump_ ? kLastTrickScore : 0;
    const Step step = layouts_[me_.mine > 0 ? me_.wins : they_.wins].front();
    return step.score + floors_[step.next].total();
  }

  int sweep() const { return me_.mine == 0 || me_.theirs == 0 || cash(kSweep) >= 0 ? total() : kBroken; }

  int trumps_on_lead(Promise promise) const {
    if (me_.theirs == 0) return total() - kLastTrickScore;
    if (me_.mine == 0) return promise == kNothing ? 0 : kBroken;
    return promise == kNoRuffs ? cash(promise) : my_lead(promise, true);
  }

  int trumps_off_lead(Promise promise, int on_lead) const {
    if (promise == kNoRuffs && me_.theirs > 0) return kBroken;
    if (me_.mine == 0) return promise == kControl ? kBroken : 0;
    return std::min({on_lead, their_lead(promise), my_choice(me_.wins, promise)});
  }

  int side_off_lead(Promise promise, const Floors& mine) const {
    if (me_.mine == 0) return 0;
    if (me_.theirs == 0) return promise == kControl ? total() : 0;
    if (promise == kControl) return std::min<int>(their_lead(promise), mine.by_promise[kNoRuffs].leader);
    const int my_discard = me_.mine > me_.theirs ? my_choice(me_.losses, promise) : kUnbounded;
    return std::min({my_lead(promise, true), their_lead(promise), my_discard, their_discard()});
  }

  // My best lead of those that keep the lead.
  int cash(Promise promise) const {
    if (me_.theirs == 0) return promise == kNothing ? 0 : total();
    return my_lead(promise, false);
  }

  int my_lead(Promise promise, bool may_lose) const {
    int best = kBroken;
    int worst = kUnbounded;
    for (const Step step : layouts_[trump_ ? me_.trump_tricks : me_.tricks]) {
      worst = std::min(worst, step.lost && !may_lose ? kBroken : after(step, !step.lost, promise));
      if (step.last_reply) best = std::max(best, std::exchange(worst, kUnbounded));
    }
    return best;
  }

  int their_lead(Promise promise) const {
    int worst = kUnbounded;
    int best = kBroken;
    for (const Step step : layouts_[trump_ ? they_.trump_tricks : they_.tricks]) {
      best = std::max(best, after(step, step.lost, promise));
      if (step.last_reply) worst = std::min(worst, std::exchange(best, kBroken));
    }
    return worst;
  }

  int my_choice(Steps steps, Promise promise) const {
    int best = kBroken;
    for (const Step step : layouts_[steps]) best = std::max(best, after(step, !step.lost, promise));
    return best;
  }

  // Whoever discards has no trumps and loses the trick.
  int their_discard() const {
    int worst = kUnbounded;
    for (const Step step : layouts_[they_.losses]) worst = std::min(worst, after(step, true, kNoRuffs));
    return worst;
  }

  int after(Step step, bool won, Promise promise) const {
    const Floors::Pair floors = floors_[step.next].by_promise[promise];
    const int rest = won ? floors.leader : floors.other;
    return won && rest != kBroken ? step.score + rest : rest;
  }

  const Layouts& layouts_;
  const std::vector<Floors>& floors_;
  const Layout& me_;
  const Layout& they_;
  bool trump_;
};

}  // namespace

void FloorTable::extend(const Layouts& layouts) {
  const std::size_t known = side_.size();
  side_.resize(layouts.size());
  trump_.resize(layouts.size());
  for (std::size_t next = known; next < side_.size(); ++next) {
    const auto id = static_cast<LayoutId>(next);
    SuitGame(layouts, side_, id, false).solve(side_[id], side_[layouts[id].turned]);
    SuitGame(layouts, trump_, id, true).solve(trump_[id], trump_[layouts[id].turned]);
  }
}

}  // namespace pinochle::solver
