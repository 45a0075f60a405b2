// The search of one root, a leaf at a time, for a caller who values the leaves.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "analysis/open_position.hpp"
#include "analysis/open_rounds.hpp"
#include "analysis/tree_rows.hpp"
#include "rollouts/traced_game.hpp"

namespace pinochle {

class OpenRoot {
 public:
  // `plan` must outlive it.
  OpenRoot(std::unique_ptr<OpenPosition> position, const OpenPlan& plan);
  OpenRoot(const OpenRoot&) = delete;
  OpenRoot& operator=(const OpenRoot&) = delete;

  // How many leaves it can give before their results are needed.
  std::int64_t ready() const;
  // What is left of its budget, for leaves that the caller chooses.
  std::int64_t left() const;
  void next(TracedState& leaf, Leaves::Source& source, Descent& descent);
  // With the source's action and world, where it has them.
  void force(TracedState& leaf, Leaves::Source& source, Descent& descent);
  // `priors` may be empty. Results must come in the order of the leaves. Gives the result as an analysis has
  // its `values_to_come`.
  float back_up(const TracedState& leaf, Descent& descent, float to_come, std::span<const float> priors,
                int moves);

  // Throws std::invalid_argument unless this is a later view of the same player in the same deal.
  void check_follows(const View& view) const;
  void follow(std::unique_ptr<OpenPosition> position);

  const OpenPosition& position() const { return *position_; }
  Analysis analysis() const;
  std::vector<TreeRow> tree_rows() const;

  double seconds = 0;

 private:
  // UCB1 gets the compiled-in rule, which is the quickest.
  using AnySearch = std::variant<Stepwise<TracedGame, Ucb1>, Stepwise<TracedGame, Bandit>>;

  AnySearch started();
  void open();
  void start_rounds(std::unique_ptr<RootRule> rule);
  void descend(TracedState& leaf, Leaves::Source& source, Descent& descent);
  void back_up_root(float reward, std::span<const float> priors);
  void keep_priors(const TracedState& leaf, const Descent& descent, std::span<const float> priors);
  SearchOptions remaining_options() const;
  Tree& tree();

  const OpenPlan& plan_;
  std::unique_ptr<OpenPosition> position_;
  PinochleGame game_;
  TracedGame traced_;
  PriorStore priors_;
  Bandit rule_;
  AnySearch search_;

  bool offers_itself_ = false;  // as a leaf, to get its priors
  int margin_ = 0;              // of the root, as far as the objective counts it
  std::int64_t own_visits_ = 0;
  std::int64_t spent_ = 0;
  std::optional<OpenRounds> rounds_;
  TracedState shared_world_;  // the one that a round's actions are meeting
  Leaves::Source shared_source_;
  std::vector<std::pair<int, Node>> inherited_;  // what the root's children had when it became the root
};

}  // namespace pinochle
