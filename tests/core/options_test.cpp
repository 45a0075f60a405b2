#include "pinochle/options.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/checks.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

using Catch::Matchers::StartsWith;

std::string rules_refusal(std::string_view text) {
  return refusal([&] { Rules::parse(text); });
}

TEST_CASE("Any rules are read back from their spec, which starts from the nearer preset") {
  Rng rng(1);
  for (int i = 0; i < 300; ++i) {
    const Rules rules = random_rules(rng);
    REQUIRE(Rules::parse(rules.spec()) == rules);
  }
  CHECK(Rules().spec() == "standard");
  CHECK(Rules::parse("classic:target=500").spec() == "classic:target=500");
}

TEST_CASE("Specs are read whatever their case, spacing and way to write a number") {
  const Rules rules = Rules::parse("standard:target=1500,must_head=trump_lead,fresh_card=on");
  CHECK(Rules::parse(" Standard : TARGET = 1_500 , must-head=Trump-Lead, fresh_card=True,") == rules);
  CHECK(Rules::parse("target=1.5e3,must_head=trump_lead,fresh_card=1") == rules);
  for (const std::string list : {"11/10/4/3/2/0", "11 10 4 3 2 0", "11,10,4,3,2,0", "[11, 10, 4, 3, 2, 0]"})
    CHECK(Rules::parse("card_points=" + list + ",dix=10").card_points == Rules::classic().card_points);
}

TEST_CASE("A wrong preset or option is named, with those that there are") {
  CHECK(rules_refusal("modern") == "unknown rules 'modern'; the presets are standard, classic and american");
  CHECK_THAT(rules_refusal("classic:goal=5"),
             StartsWith("classic has no option 'goal'; its options are target, card_points, dix"));
  CHECK(rules_refusal("standard:target") == "'target' is not of the form option=value");
  CHECK(rules_refusal("target=5,Target=6") == "the option 'target' is given twice");
  CHECK_THAT(rules_refusal(std::string(9000, 'a')), StartsWith("a spec may have at most 8192 bytes"));
}

TEST_CASE("A value past its limits is named, with what is allowed") {
  for (const std::string value : {"0", "30001", "2.5", "nan", "inf", "1e99", "", "ten", "5x"})
    CHECK(rules_refusal("target=" + value) ==
          "target must be a whole number from 1 to 30000, not '" + value + "'");
  CHECK(rules_refusal("run=2001") == "run must be a whole number from 0 to 2000, not '2001'");
  CHECK(rules_refusal("counting=never") == "counting must be at_end or running, not 'never'");
  CHECK(rules_refusal("fresh_card=2") == "fresh_card must be on or off, not '2'");
  for (const std::string list :
       {"1/2/3/4/5", "1/2/3/4/5/6/7", "101/0/0/0/0/0", "-1/0/0/0/0/0", "a/b/c/d/e/f"})
    CHECK_THAT(rules_refusal("card_points=" + list),
               StartsWith("card_points must be six whole numbers from 0 to 100"));
}

TEST_CASE("A fraction is written with the digits that give it back") {
  double rate = 0;
  Options options;
  options.add("rate", rate, -1, 1, "");
  options.apply(Spec::parse("x:rate=0.30000000000000004"));
  CHECK(options.spec("x") == "x:rate=0.30000000000000004");
  CHECK(refusal([&] { options.apply(Spec::parse("x:rate=1.5")); }) ==
        "rate must be a number from -1 to 1, not '1.5'");
  CHECK(rate == 0.1 + 0.2);
}

}  // namespace
}  // namespace pinochle::testing
