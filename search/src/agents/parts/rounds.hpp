// A search whose root rule compares actions in shared worlds, on one thread or several.
#pragma once

#include <span>

#include "agents/parts/search_team.hpp"
#include "agents/search_options.hpp"
#include "pinochle/search/root.hpp"

namespace pinochle {

// The options must be `at` the decision. Where the decision wants values and the rule has left an action
// untried, one more round of all the actions follows, which does not change the choice.
SearchResult search_in_rounds(const Decision& decision, const SearchOptions& options,
                              std::span<const WeightedWorld> list, RootRule& rule, SearchTeam& team,
                              const Timer& timer);

// Whether going through a list of all the worlds once says all that there is to know.
inline bool plays_each_world_once(const SearchOptions& options) {
  return options.depth == 1 && !options.rollouts.uses_chance();
}

}  // namespace pinochle
