#include "analysis/tree_rows.hpp"

#include <limits>

#include "pinochle/search/result.hpp"

namespace pinochle {
namespace {

// Who acts next is public, so the nodes need not keep it. The scores are left as they were.
Table turn_after(Table table, Action action, const Rules& rules) {
  if (table.phase == Phase::kLead) {
    table.led = card_of(action);
    table.player ^= 1;
    table.phase = Phase::kReply;
  } else if (table.phase == Phase::kReply) {
    table.player ^= (beaters(table.led, table.trumps()) & card_of(action).bit()) == 0 ? 1 : 0;
    table.phase = table.in_playoff() ? Phase::kLead : Phase::kMeld;
  } else if (rules.leads_to_draw(action)) {
    ++table.trick;
    table.phase = Phase::kLead;
  }
  return table;
}

}  // namespace

std::vector<TreeRow> rows_of(const Tree& tree, const PriorStore& priors, const View& view,
                             const PinochleGame& game, std::int64_t own_visits) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  std::vector<TreeRow> rows = {{-1, -1, view.position.seat, own_visits, 0, kNone, kNone}};
  std::vector<std::pair<std::uint32_t, Table>> nodes = {{Tree::kRoot, view.position.table}};
  Tally at_root;
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    const auto [index, table] = nodes[row];
    const Priors* given = priors.of(tree, index);
    // A root that was once deep in the tree has children for cards that the player did not draw.
    for (const int id : BitsOf(tree[index].keys & (row == 0 ? view.legal() : ~Actions{0}))) {
      const Node& child = tree[tree[index].child(id)];
      const double prior = given != nullptr && (*given)[id] >= 0 ? (*given)[id] : kNone;
      rows.push_back({static_cast<int>(row), id, table.player, child.visits, child.availability,
                      child.results > 0 ? game.shown(child.mean) : kNone, prior});
      nodes.emplace_back(tree[index].child(id), turn_after(table, action_with_id(id), view.rules));
      if (row > 0) continue;
      rows.front().visits += child.visits;
      at_root.add(child.mean, child.results);
    }
  }
  rows.front().availability = rows.front().visits;
  rows.front().mean = game.shown(at_root.mean());
  return rows;
}

}  // namespace pinochle
