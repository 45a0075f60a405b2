// Every text parser. The first letter picks one, and what it accepts must survive being written and read.
#include "pinochle/text.hpp"

#include <cstdint>
#include <string_view>

#include "fuzz.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/position_text.hpp"
#include "pinochle/record_text.hpp"
#include "pinochle/sampler.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle::testing {
namespace {

template <class Parse>
void check_notation(Parse parse, std::string_view text) {
  if (const auto value = accepted([&] { return parse(text); }))
    require(parse(to_text(*value)) == *value, "notation is read back");
}

void check_rules(std::string_view text) {
  if (const auto rules = accepted([&] { return Rules::parse(text); }))
    require(Rules::parse(rules->spec()) == *rules, "rules are read back");
}

void check_agent(std::string_view text) {
  // A fuzzer must not open whatever path it makes up.
  if (lowered(text).find("weights") != std::string::npos) return;
  const auto agent = accepted([&] { return Agent(text, 1, PINOCHLE_WEIGHTS); });
  if (!agent) return;
  require(Agent(agent->spec(false), 1, PINOCHLE_WEIGHTS).spec() == agent->spec(), "an agent is read back");
  if (agent->name() != "greedy") return;
  Deal deal(shuffled_deck(text.size()));
  while (!deal.state().table.in_playoff()) deal.apply(agent->act(deal.view(deal.player())));
}

void check_position(std::string_view text) {
  const auto view = accepted([&] { return parse_position(text); });
  if (!view) return;
  require(parse_position(position_text(*view)).position == view->position, "a position is read back");
  Rng rng(1);
  for (State state = Sampler(view->position)(rng); !state.is_over();) {
    require(state.broken_invariant(view->rules).empty(), "a position can be played on");
    state.apply(action_with_id(rng.pick(state.legal(view->rules))), view->rules);
  }
}

void check_record(std::string_view text) {
  const auto views = accepted([&] { return parse_record(text); });
  for (const View& view : views.value_or(std::vector<View>()))
    require(parse_record(record_text(view)) == std::vector{view}, "a record is read back");
}

void check_text(char kind, std::string_view text) {
  if (kind == 'c') check_notation(parse_cards, text);
  if (kind == 's') check_notation(parse_suit, text);
  if (kind == 'a') check_notation(parse_action, text);
  if (kind == 'd') check_notation(parse_deck, text);
  if (kind == 'r') check_rules(text);
  if (kind == 'g') check_agent(text);
  if (kind == 'p') check_position(text);
  if (kind == 'o') check_record(text);
}

}  // namespace
}  // namespace pinochle::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (size > 0) pinochle::testing::check_text(input.front(), input.substr(1));
  return 0;
}
