// The binary forms. An input that starts with W, T or C patches a weights file of version 1, one of
// version 2, or a checkpoint. Any other is a deal as a pickle holds it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>

#include "fuzz.hpp"
#include "networks/large_evaluator.hpp"
#include "support/deals.hpp"
#include "support/networks.hpp"
#include "support/sealed.hpp"
#include "training/trainer.hpp"

namespace pinochle::testing {
namespace {

// Past its end it gives zeros.
class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}
  bool empty() const { return rest_.empty(); }
  int byte() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }
  int word() {
    const int low = byte();
    return low | byte() << 8;
  }

 private:
  std::string_view rest_;
};

// The files are too large to mutate whole. Their structure lies at both ends, so most edits go there.
std::string patched(std::string file, Input& input) {
  while (!input.empty() && !file.empty()) {
    const int kind = input.byte() % 8;
    const std::size_t offset = (kind == 7 ? 61 * input.word() : input.byte()) % file.size();
    const std::size_t place = kind % 2 == 0 ? offset : file.size() - 1 - offset;
    if (kind == 5) {
      file.erase(place, input.byte());
    } else if (kind == 6) {
      file.insert(place, input.byte(), '1');
    } else {
      file[place] = static_cast<char>(input.byte());
    }
  }
  return resealed(std::move(file));
}

void check_weights(const std::string& bytes) {
  const auto weights = accepted([&] { return Weights::from_bytes(bytes); });
  if (!weights) return;
  const Deal deal(shuffled_deck(1));
  const Model& model = weights->large ? static_cast<const Model&>(*weights->large) : *weights;
  const Chances chances = softmax(logits_in(*model.evaluator(deal.rules()), deal), deal.legal());
  require(std::ranges::all_of(chances, [](float chance) { return std::isfinite(chance); }),
          "chances are numbers");
}

// Its header alone: the checksum covers the rest.
std::string patched_tensors(Input& input) {
  static const std::string file = [] {
    std::ostringstream bytes;
    bytes << std::ifstream(PINOCHLE_WEIGHTS, std::ios::binary).rdbuf();
    return bytes.str();
  }();
  static const std::size_t header = file.size() - Tensors(file).data().size();
  std::string bytes = file;
  while (!input.empty()) {
    const std::size_t place = input.word() % header;
    bytes[place] = static_cast<char>(input.byte());
  }
  return bytes;
}

void check_checkpoint(Input& input) {
  static Trainer trainer({.rules = {}, .deals = 1000, .frozen_policy = {}, .start = {}});
  static const std::string file = [] {
    trainer.train_until(1);
    return trainer.checkpoint();
  }();
  const std::string bytes = patched(file, input);
  accepted([&] {
    trainer.resume(bytes);
    return true;
  });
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

void check_bytes(Input input) {
  const int kind = input.byte();
  if (kind == 'W') {
    static const std::string file = Weights::load(PINOCHLE_WEIGHTS).to_bytes();
    check_weights(patched(file, input));
  } else if (kind == 'T') {
    check_weights(patched_tensors(input));
  } else if (kind == 'C') {
    check_checkpoint(input);
  } else {
    check_deal(input);
  }
}

}  // namespace
}  // namespace pinochle::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pinochle::testing::check_bytes(pinochle::testing::Input({reinterpret_cast<const char*>(data), size}));
  return 0;
}
