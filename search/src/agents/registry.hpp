// The built-in players. Each file in players/ defines `players::make_<its name>()`, and the build finds it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/search/player.hpp"

namespace pinochle {

std::vector<std::string> player_names();
// With its default options. Throws std::invalid_argument, as does `player_from`.
std::unique_ptr<Player> player_named(std::string_view name);
std::unique_ptr<Player> player_from(std::string_view spec);
// The options that differ from the defaults, in a spec that `player_from` reads back.
std::string short_spec(Player& player);

}  // namespace pinochle
