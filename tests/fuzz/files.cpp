// Whole files, which take far longer. The first letter, W, T or C, says whether the rest patches a weights
// file of version 1, one of version 2, or a checkpoint.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>

#include "fuzz.hpp"
#include "networks/large_evaluator.hpp"
#include "support/networks.hpp"
#include "support/sealed.hpp"
#include "training/trainer.hpp"

namespace pinochle::testing {
namespace {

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

void check_file(Input input) {
  const int kind = input.byte();
  if (kind == 'W') {
    static const std::string file = Weights::load(PINOCHLE_WEIGHTS).to_bytes();
    check_weights(patched(file, input));
  }
  if (kind == 'T') check_weights(patched_tensors(input));
  if (kind == 'C') check_checkpoint(input);
}

}  // namespace
}  // namespace pinochle::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pinochle::testing::check_file(pinochle::testing::Input({reinterpret_cast<const char*>(data), size}));
  return 0;
}
