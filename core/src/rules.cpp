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
  return all;
}

Rules Rules::parse(std::string_view text) {
  // Options alone, as in "target=500", start from the standard rules.
  const bool bare = text.find('=') < text.find(':');
  const Spec spec = Spec::parse((bare ? "standard:" : "") + std::string(text));
  if (spec.name != "standard" && spec.name != "classic") {
    throw std::invalid_argument("unknown rules " + in_quotes(spec.name) +
                                "; the presets are standard and classic");
  }
  Rules rules = spec.name == "classic" ? classic() : Rules();
  rules.options().apply(spec);
  return rules;
}

std::string Rules::spec() const {
  Rules self = *this;
  const auto from = [&](std::string_view name, Rules preset) {
    const Options defaults = preset.options();
    return self.options().spec(name, &defaults);
  };
  const std::string from_standard = from("standard", Rules());
  const std::string from_classic = from("classic", classic());
  const bool nearer_classic = std::ranges::count(from_classic, '=') < std::ranges::count(from_standard, '=');
  return nearer_classic ? from_classic : from_standard;
}

}  // namespace pinochle
