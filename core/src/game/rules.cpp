#include "pinochle/rules.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"

namespace pinochle {
namespace {

// Users list the points from the ace down.
Options::Option card_points_option(std::array<int, kRanks>& points) {
  return {"card_points",
          "six whole numbers from 0 to " + std::to_string(kMaxCardPoints) + ", for A T K Q J 9",
          "what each card won is worth",
          [&points] { return Options::Value(std::vector<int>(points.rbegin(), points.rend())); },
          [&points](std::string_view text) {
            const std::vector<std::string_view> numbers = split(text, " /,[]()");
            if (numbers.size() != kRanks) return false;
            std::array<int, kRanks> read{};
            for (int i = 0; i < kRanks; ++i) {
              int& value = read[kRanks - 1 - i];
              const char* end = numbers[i].data() + numbers[i].size();
              const auto [stop, error] = std::from_chars(numbers[i].data(), end, value);
              if (error != std::errc() || stop != end || value < 0 || value > kMaxCardPoints) return false;
            }
            points = read;
            return true;
          }};
}

std::array<std::pair<std::string_view, Rules>, 3> presets() {
  return {{{"standard", Rules()}, {"classic", Rules::classic()}, {"american", Rules::american()}}};
}

}  // namespace

Rules Rules::classic() {
  Rules rules;
  rules.card_points = {0, 2, 3, 4, 10, 11};
  rules.set_points.back() = 300;
  rules.fresh_card = true;
  rules.played_dix_scores = false;
  rules.must_head = MustHead::kTrumpLead;
  return rules;
}

Rules Rules::american() {
  Rules rules = classic();
  rules.counting = Counting::kRunning;
  rules.free_dix = true;
  rules.rounding = true;
  return rules;
}

// Not inline, or the bindings and each build of the engine would have a copy for the linker to choose from.
bool Rules::operator==(const Rules&) const = default;

Options Rules::options() {
  Options all;
  all.add("target", target, 1, kMaxTarget, "points that win the match");
  all.add(card_points_option(card_points));
  all.add("dix", dix, 0, kMaxMeldPoints, "its points");
  all.add("run", run, 0, kMaxMeldPoints, "its points");
  all.add("marriage", marriage, 0, kMaxMeldPoints, "its points outside trump");
  all.add("trump_marriage", trump_marriage, 0, kMaxMeldPoints, "its points");
  for (int id = id_of(Action::kAces); id < kActions; ++id) {
    std::string name = to_text(action_with_id(id));
    std::ranges::replace(name, '-', '_');
    all.add(name, set_points[id - id_of(Action::kAces)], 0, kMaxMeldPoints, "its points");
  }
  all.add("fresh_card", fresh_card, "a meld needs a card that has not been melded yet");
  all.add("played_dix_scores", played_dix_scores, "a dix scores when it is played to a stock trick");
  all.add("must_head", must_head, {"always", "trump_lead"},
          "when a playoff reply that follows suit has to win");
  all.add("counting", counting, {"at_end", "running"}, "when card points count toward the target");
  all.add("free_dix", free_dix, "showing a dix is not the trick's meld");
  all.add("rounding", rounding, "card points become whole tens at the end: up from 7, else down");
  all.add("raise_pinochle", raise_pinochle, "a melded pinochle may grow into a double, for the difference");
  return all;
}

Rules Rules::parse(std::string_view text) {
  // Options alone, as in "target=500", start from the standard rules.
  const bool bare = text.find('=') < text.find(':');
  const Spec spec = Spec::parse((bare ? "standard:" : "") + std::string(text));
  for (auto [name, rules] : presets()) {
    if (spec.name != name) continue;
    rules.options().apply(spec);
    return rules;
  }
  throw std::invalid_argument("unknown rules " + in_quotes(spec.name) +
                              "; the presets are standard, classic and american");
}

std::string Rules::spec() const {
  Rules self = *this;
  std::vector<std::string> specs;
  for (auto [name, preset] : presets()) {
    const Options defaults = preset.options();
    specs.push_back(self.options().spec(name, &defaults));
  }
  return std::ranges::min(specs, {}, [](const std::string& spec) { return std::ranges::count(spec, '='); });
}

}  // namespace pinochle
