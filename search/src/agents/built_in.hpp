// What most built-in players share: the solver in the playoff, habits to go without, and a weights file.
#pragma once

#include <string>

#include "agents/decision.hpp"
#include "agents/restriction.hpp"

namespace pinochle {

class BuiltInPlayer : public Player {
 public:
  Action act(const Turn& turn) const final;
  Analysis analyse(const Turn& turn) const final;

 protected:
  // Among two or more allowed actions, where the solver does not play. Unless overridden, it searches.
  virtual Action choose(const Turn& turn, Actions allowed) const;
  // Unless overridden, throws as `Player::analyse` does.
  virtual Verdict search(const Decision& decision) const;

  // Whether the solver plays for the match where the deal must end it, even if the objective is points.
  virtual bool races() const { return false; }

  void add_solver(Options& options);
  void add_weights_and_habits(Options& options);

  Objective objective = Objective::kPoints;
  bool solver = false;

 private:
  Action decide(const Turn& turn, Actions allowed) const;
  bool solves(const Turn& turn) const { return solver && turn.view.position.table.in_playoff(); }
  Objective objective_at(const Turn& turn) const {
    return solves(turn) && races() ? Objective::kMatch : objective;
  }

  std::string weights_;
  Restriction never_;
};

}  // namespace pinochle
