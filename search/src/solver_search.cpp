#include "solver_search.hpp"

#include <algorithm>

namespace pinochle::solver {
namespace {

constexpr int kTableBits = 16;
constexpr int kInfinity = 30'000;

LayoutId layout_in(Position position, int suit) { return static_cast<LayoutId>(position >> 16 * suit); }

Position with(Position position, int suit, LayoutId id) {
  return (position & ~(Position{0xFFFF} << 16 * suit)) | Position{id} << 16 * suit;
}

}  // namespace

struct Search::Trick {
  Position next;
  int base;  // the leader scores this, plus the next leader's score or, if the trick is lost, minus it
  bool lost;
  bool last_reply;
  Bounds bounds;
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

Floors Search::floors(Position position) const {
  auto sum = std::bit_cast<std::array<std::int16_t, 8>>(floors_.trump(layout_in(position, 0)));
  for (int suit = 1; suit < kSuits; ++suit) {
    const auto side = std::bit_cast<std::array<std::int16_t, 8>>(floors_.side(layout_in(position, suit)));
    for (int lane = 0; lane < 8; ++lane) sum[lane] = static_cast<std::int16_t>(sum[lane] + side[lane]);
  }
  return std::bit_cast<Floors>(sum);
}

Bounds Search::bounds(Position position) const {
  const Floors sum = floors(position);
  return {std::ranges::max(sum.leader), sum.total - std::ranges::max(sum.other)};
}

void Search::list(Position position, Tricks& tricks) const {
  Position turned = 0;
  for (int suit = 0; suit < kSuits; ++suit)
    turned = with(turned, suit, layouts_[layout_in(position, suit)].turned);
  const int total = floors(position).total;
  const auto add = [&](Position next, int score, bool lost, bool last_reply) {
    const Bounds rest = bounds(next);
    const int base = lost ? total - score : score;
    const Bounds mine =
        lost ? Bounds{base - rest.upper, base - rest.lower} : Bounds{base + rest.lower, base + rest.upper};
    tricks.items[tricks.size++] = {next, base, lost, last_reply, mine};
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

int Search::test(Position position, int need) {
  const Bounds sure = bounds(position);
  if (sure.lower >= need) return sure.lower;
  if (sure.upper < need) return sure.upper;
  Entry& slot = table_[position * 0x9E3779B97F4A7C15 >> (64 - kTableBits)];
  Entry entry = slot;
  if (entry.key != position)
    entry = {position, static_cast<std::int16_t>(sure.lower), static_cast<std::int16_t>(sure.upper)};
  if (entry.lower >= need) return entry.lower;
  if (entry.upper < need) return entry.upper;
  ++positions_;

  Tricks tricks;
  list(position, tricks);
  struct Lead {
    int promise;
    int first;
    int end;
  };
  std::array<Lead, kHandSize> leads;
  int count = 0;
  int best = -kInfinity;
  for (int first = 0, end = 0; first < tricks.size; first = end) {
    Bounds lead = {kInfinity, kInfinity};
    do {
      lead = {std::min(lead.lower, tricks.items[end].bounds.lower),
              std::min(lead.upper, tricks.items[end].bounds.upper)};
    } while (!tricks.items[end++].last_reply);
    if (lead.lower >= need)
      best = std::max(best, lead.lower);
    else if (lead.upper < need)
      best = std::max(best, lead.upper);
    else
      leads[count++] = {lead.lower + lead.upper, first, end};
  }
  std::sort(leads.begin(), leads.begin() + count,
            [](const Lead& a, const Lead& b) { return a.promise > b.promise; });
  for (int index = 0; index < count && best < need; ++index) {
    const std::span replies(&tricks.items[leads[index].first], leads[index].end - leads[index].first);
    std::ranges::sort(replies, {},
                      [](const Trick& trick) { return trick.bounds.lower + trick.bounds.upper; });
    int worst = kInfinity;
    for (const Trick& trick : replies) {
      worst = std::min(worst, trick.lost ? trick.base - test(trick.next, trick.base - need + 1)
                                         : trick.base + test(trick.next, need - trick.base));
      if (worst < need) break;
    }
    best = std::max(best, worst);
  }
  (best >= need ? entry.lower : entry.upper) = static_cast<std::int16_t>(best);
  slot = entry;
  return best;
}

}  // namespace pinochle::solver
