// The small binary forms: the header of a weights file, which starts with a brace, or a deal as a pickle
// holds it.
#include <cstdint>
#include <string>

#include "fuzz.hpp"
#include "networks/tensors.hpp"
#include "networks/weights.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// The header is the input itself, with a few bytes of data after it.
void check_header(std::string_view header) {
  std::string bytes;
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(header.size() >> shift);
  bytes.append(header).append(64, '\1');
  const auto tensors = accepted([&] { return Tensors(bytes); });
  if (!tensors) return;
  require(tensors->data().size() == 64, "the data follows the header");
  accepted([&] { return tensors->number("format", 2, 2); });
  if (const auto floats = accepted([&] { return tensors->floats("a", {2, 3}); }))
    require(floats->size() == 6, "a tensor has its shape");
  require(!accepted([&] { return Weights::from_bytes(bytes); }), "so few bytes hold no networks");
}

void check_deal(Input& input) {
  Rng rng(input.word());
  Rules rules = random_rules(rng);
  if (input.byte() % 8 == 0) rules.target = input.word();
  Deck deck = random_deck(rng);
  if (input.byte() % 8 == 0) deck[rng.below(kDeckSize)] = Card(input.byte());
  const int dealer = input.byte() % 3;
  const Scores scores = {input.word() % 1024, input.word() % 1024};
  auto deal = accepted([&] { return Deal(deck, rules, dealer, scores); });
  if (!deal) return;
  while (!input.empty()) {
    // Few bytes are legal ids, so the rest pick from those that are.
    const int id = input.byte();
    const Actions legal = deal->legal();
    const Action action = action_with_id(id < 48 || legal == 0 ? id : nth_bit(legal, id % count_bits(legal)));
    const auto applied = accepted([&] {
      deal->apply(action);
      return true;
    });
    require(applied.has_value() == (id_of(action) < kActions && (legal & bit_of(action)) != 0),
            "legal means accepted");
    require(deal->state().broken_invariant(rules).empty(), "the invariants hold");
    if (legal == 0) break;
  }
  for (const int seat : {0, 1})
    require(deal->view(seat).sample(1).view(seat) == deal->view(seat), "a sample fits");
}

void check_bytes(std::string_view bytes) {
  if (bytes.starts_with('{')) return check_header(bytes);
  Input input(bytes);
  input.byte();
  check_deal(input);
}

}  // namespace
}  // namespace pinochle::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pinochle::testing::check_bytes({reinterpret_cast<const char*>(data), size});
  return 0;
}
