// The root rule that the options choose, with the policy's opinion as its prior.
#pragma once

#include <memory>
#include <optional>

#include "agents/search_options.hpp"
#include "pinochle/search/root.hpp"

namespace pinochle {

// The reward of one point here: under `objective=match` it depends on the scores.
double reward_of_point(const Decision& decision);

// `value` is an estimate of the root's reward, if there is one.
std::unique_ptr<RootRule> gumbel_for(const Decision& decision, const SearchOptions& options,
                                     const ByAction& logits, std::optional<double> value = std::nullopt);
// Where the budget `covers` every action in every world, halving would only leave some of them out.
std::unique_ptr<RootRule> root_rule_for(const Decision& decision, const SearchOptions& options, bool covers);

}  // namespace pinochle
