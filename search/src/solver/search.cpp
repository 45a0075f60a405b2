#include "solver/search.hpp"

#include <algorithm>

#include "common/word.hpp"

namespace pinochle::solver {
namespace {

constexpr int kTableBits = 16;
constexpr int kInfinity = 30'000;
// A lead is proved only by answering every open reply, so one with fewer of them is tried sooner.
constexpr int kCostOfReply = 30;

LayoutId layout_in(Position position, int suit) { return static_cast<LayoutId>(position >> 16 * suit); }

Position with(Position position, int suit, LayoutId id) {
  return (position & ~(Position{0xFFFF} << 16 * suit)) | Position{id} << 16 * suit;
}

// Floors in a vector register: the leader's four, the other's three, and the total.
using Sums [[gnu::vector_size(sizeof(Floors))]] = std::int16_t;
constexpr int kTotal = 2 * kPromises - 1;

Sums sum_of(const FloorTable& floors, Position position) {
  auto sums = std::bit_cast<Sums>(floors.trump(layout_in(position, 0)));
  for (int suit = 1; suit < kSuits; ++suit)
    sums += std::bit_cast<Sums>(floors.side(layout_in(position, suit)));
  return sums;
}

// Folds each player's half of the register down to their best floor.
Bounds bounds_of(Sums sums) {
  using Halves [[gnu::vector_size(sizeof(Floors))]] = std::uint64_t;
  Sums best = sums | Sums{0, 0, 0, 0, 0, 0, 0, INT16_MIN};
  for (const int shift : {32, 16})
    best = simd::larger(best, std::bit_cast<Sums>(std::bit_cast<Halves>(best) >> shift));
  return {best[0], sums[kTotal] - best[kPromises]};
}

}  // namespace

struct Search::Trick {
  Position next;
  int base;  // the leader scores this, plus the next leader's score or, if the trick is lost, minus it
  bool lost;
  bool last_reply;
  Bounds rest;  // on the next leader's score

  Bounds bounds() const {
    return {base + (lost ? -rest.upper : rest.lower), base + (lost ? -rest.lower : rest.upper)};
  }
};

struct Search::Lead {
  Bounds bounds;
  int promise;
  Trick* first;  // its replies
  Trick* end;
};

struct Search::Tricks {
  std::array<Trick, kHandSize * kHandSize> items;
  int size = 0;
};

Search::Search(const Rules& rules) : layouts_(rules), table_(1 << kTableBits) {}

Position Search::position(Cards leader, Cards other, Suit trump) {
  Position position = 0;
  for (int suit = 0; suit < kSuits; ++suit) {
    const int shift = kRanks * (suit ^ static_cast<int>(trump));
    const auto part = [&](Cards hand) { return Cards(hand.any() >> shift & 63, hand.both() >> shift & 63); };
    position = with(position, suit, layouts_.find({part(leader), part(other)}));
  }
  floors_.extend(layouts_);
  return position;
}

Bounds Search::bounds(Position position) const { return bounds_of(sum_of(floors_, position)); }

void Search::list(Position position, Tricks& tricks) {
  Position turned = 0;
  for (int suit = 0; suit < kSuits; ++suit)
    turned = with(turned, suit, layouts_[layout_in(position, suit)].turned);
  const int total = sum_of(floors_, position)[kTotal];
  const auto add = [&](Position next, int score, bool lost, bool last_reply) {
    __builtin_prefetch(&slot_of(next));
    tricks.items[tricks.size++] = {next, lost ? total - score : score, lost, last_reply, bounds(next)};
  };
  const Layout& their_trumps = layouts_[layout_in(turned, 0)];
  for (int suit = 0; suit < kSuits; ++suit) {
    const Layout& layout = layouts_[layout_in(position, suit)];
    if (layout.mine == 0) continue;
    if (layout.theirs > 0) {
      for (const Step step : layouts_[suit == 0 ? layout.trump_tricks : layout.tricks]) {
        add(with(step.lost ? turned : position, suit, step.next), step.score, step.lost, step.last_reply);
      }
      continue;
    }
    const bool ruffed = their_trumps.mine > 0;
    const Step led = layouts_[ruffed ? layout.losses : layout.wins].front();
    const Position rest = with(ruffed ? turned : position, suit, led.next);
    for (int from = 0; from < (ruffed ? 1 : kSuits); ++from) {
      const Layout& theirs = layouts_[layout_in(turned, from)];
      for (const Step step : layouts_[ruffed ? theirs.wins : theirs.losses]) {
        add(with(rest, from, step.next), led.score + step.score, ruffed, false);
      }
    }
    tricks.items[tricks.size - 1].last_reply = true;
  }
}

int Search::test(Position position, int need) { return test(position, bounds(position), need); }

Search::Entry& Search::slot_of(Position position) {
  return table_[position * 0x9E3779B97F4A7C15 >> (64 - kTableBits)];
}

// Tightens the bounds of a lead's replies by what the table knows, and sums them up.
Search::Lead Search::judge(std::span<Trick> replies, int need) {
  Lead lead = {{kInfinity, kInfinity}, 0, replies.data(), replies.data() + replies.size()};
  int open = 0;
  for (Trick& trick : replies) {
    const Entry& entry = slot_of(trick.next);
    const bool known = entry.key == trick.next;
    trick.rest = {known ? entry.lower : trick.rest.lower, known ? entry.upper : trick.rest.upper};
    const Bounds mine = trick.bounds();
    lead.bounds = {std::min(lead.bounds.lower, mine.lower), std::min(lead.bounds.upper, mine.upper)};
    open += mine.lower < need ? 1 : 0;
  }
  lead.promise = lead.bounds.lower + lead.bounds.upper - kCostOfReply * open;
  return lead;
}

int Search::test_replies(const Lead& lead, int need) {
  int worst = kInfinity;
  const auto outlook = [](const Trick& trick) { return trick.bounds().lower + trick.bounds().upper; };
  for (Trick* left = lead.first; left != lead.end && worst >= need; ++left) {
    std::swap(*left, *std::ranges::min_element(left, lead.end, {}, outlook));
    worst = std::min(worst, left->lost ? left->base - test(left->next, left->rest, left->base - need + 1)
                                       : left->base + test(left->next, left->rest, need - left->base));
  }
  return worst;
}

int Search::test(Position position, Bounds sure, int need) {
  if (sure.lower >= need) return sure.lower;
  if (sure.upper < need) return sure.upper;
  Entry& slot = slot_of(position);
  Entry entry = slot;
  if (entry.key != position)
    entry = {position, static_cast<std::int16_t>(sure.lower), static_cast<std::int16_t>(sure.upper)};
  if (entry.lower >= need) return entry.lower;
  if (entry.upper < need) return entry.upper;
  ++positions_;

  Tricks tricks;
  list(position, tricks);
  std::array<Lead, kHandSize> leads;
  int count = 0;
  int best = -kInfinity;
  for (int first = 0, end = 0; first < tricks.size && best < need; first = end) {
    for (end = first + 1; !tricks.items[end - 1].last_reply;) ++end;
    const Lead lead = judge(std::span(tricks.items).subspan(first, end - first), need);
    if (lead.bounds.lower >= need) {
      best = lead.bounds.lower;
    } else if (lead.bounds.upper < need) {
      best = std::max(best, lead.bounds.upper);
    } else {
      leads[count++] = lead;
    }
  }
  while (count > 0 && best < need) {
    Lead& lead = *std::ranges::max_element(leads.begin(), leads.begin() + count, {}, &Lead::promise);
    best = std::max(best, test_replies(lead, need));
    lead = leads[--count];
  }
  (best >= need ? entry.lower : entry.upper) = static_cast<std::int16_t>(best);
  slot = entry;
  return best;
}

}  // namespace pinochle::solver
