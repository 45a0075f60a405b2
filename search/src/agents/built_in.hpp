// What most built-in players share: the solver in the playoff, habits to go without, and a weights file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "agents/decision.hpp"
#include "agents/restriction.hpp"

namespace pinochle {

class BuiltInPlayer : public Player {
 public:
  Action act(const Turn& turn) const final;
  Analysis analyse(const Turn& turn) const final;

  // Whether `act_at_once` takes its turns.
  virtual bool searches_many_roots() const { return false; }
  bool has_to_search(const View& view) const { return count_bits(allowed_in(view)) > 1 && !solves(view); }
  // What `act` gives for each of these turns, which have the same rules, but sooner.
  std::vector<Action> act_at_once(std::span<const Turn> turns) const;

 protected:
  // For a player that `searches_many_roots`: what `search` gives for each.
  virtual std::vector<SearchResult> search_all(std::span<const Decision> decisions) const;
  // Among two or more allowed actions, where the solver does not play. Unless overridden, it searches.
  virtual Action choose(const Turn& turn, Actions allowed) const;
  // Unless overridden, throws as `Player::analyse` does.
  virtual SearchResult search(const Decision& decision) const;

  // Whether the solver plays for the match where the deal must end it, even if the objective is points.
  virtual bool races() const { return false; }

  void add_solver(Options& options);
  void add_weights_and_habits(Options& options);

  Objective objective = Objective::kPoints;
  bool solver = false;

 private:
  Action decide(const Turn& turn, Actions allowed) const;
  Actions allowed_in(const View& view) const { return never_.allowed(view.position, view.legal()); }
  bool solves(const View& view) const { return solver && view.position.table.in_playoff(); }
  Objective objective_at(const Turn& turn) const {
    return solves(turn.view) && races() ? Objective::kMatch : objective;
  }

  std::string weights_;
  Restriction never_;
};

}  // namespace pinochle
