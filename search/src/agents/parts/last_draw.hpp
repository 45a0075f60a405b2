// At trick 12 so few worlds are left that their playoffs can be solved instead of estimated.
#pragma once

#include <span>

#include "agents/parts/search_team.hpp"
#include "agents/search_options.hpp"

namespace pinochle {

// `result` holds each action's estimate over all these worlds. The best actions are solved first, while the
// time lasts.
void solve_last_draw(const Decision& decision, const SearchOptions& options,
                     std::span<const WeightedWorld> list, SearchTeam& team, const Timer& timer,
                     SearchResult& result);

}  // namespace pinochle
