#include "networks/weights.hpp"

#include <filesystem>
#include <fstream>
#include <mutex>
#include <numeric>

#include "networks/bytes.hpp"
#include "networks/choice.hpp"
#include "networks/large_evaluator.hpp"

namespace pinochle {
namespace {

constexpr std::string_view kMagic = "PINOCHLE-WEIGHTS";
constexpr int kVersion = 1;
constexpr std::uintmax_t kLargestFile = 256 << 20;

std::array<int, 6> numbers_of(const Shape& shape) {
  return {shape.inputs, Shape::kSuitUnits, shape.deal_units, shape.head_units, shape.outputs, shape.heads};
}

std::string read_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::invalid_argument(error.message());
  if (size > kLargestFile) throw std::invalid_argument("it is larger than 256 MB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw std::invalid_argument("it cannot be read");
  }
  return bytes;
}

// A file has its checksum at its start or at its end. Copying tools keep its time, so that alone would not
// do.
std::string both_ends(const std::string& path) {
  constexpr int kEach = 512;
  std::string bytes(2 * kEach, '\0');
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable))
    std::ifstream(path, std::ios::binary)
        .read(bytes.data(), kEach)
        .seekg(-kEach, std::ios::end)
        .read(&bytes[kEach], kEach);
  return bytes;
}

Weights small_in(const Tensors& tensors, int index) {
  Weights weights(Rules::parse(tensors.text("small/" + std::to_string(index))));
  for (int i = 0; i < Weights::kNetworks; ++i) {
    const std::span<float> parameters = weights.networks()[i]->parameters();
    const std::string name = "small." + std::to_string(index) + "." + std::string(Weights::kNames[i]);
    std::ranges::copy(tensors.floats(name, {parameters.size()}), parameters.begin());
  }
  return weights;
}

Weights from_tensors(std::string_view bytes) {
  const Tensors tensors(bytes);
  tensors.number("format", 2, 2);
  if (tensors.text("checksum") != hexadecimal(checksum_of(tensors.data())))
    throw std::invalid_argument("it is damaged or cut short: its checksum does not match");
  Weights weights = small_in(tensors, 0);
  weights.large = std::make_shared<const large::Networks>(tensors, std::make_shared<const Weights>(weights));
  for (int index = 1; tensors.has("small/" + std::to_string(index)); ++index)
    weights.taught.push_back(std::make_shared<const Weights>(small_in(tensors, index)));
  // The header holds the checksum of the rest.
  weights.checksum = hexadecimal(checksum_of(bytes.substr(0, bytes.size() - tensors.data().size())));
  return weights;
}

int distance(const Rules& one, const Rules& other) {
  const auto switches = [](const Rules& rules) {
    return std::array<int, 7>{rules.fresh_card,
                              rules.played_dix_scores,
                              rules.must_head == MustHead::kAlways,
                              rules.counting == Counting::kRunning,
                              rules.free_dix,
                              rules.rounding,
                              rules.raise_pinochle};
  };
  // A meld's points matter only when it comes.
  return 20 * apart(switches(one), switches(other)) + 4 * apart(one.card_points, other.card_points) +
         apart(one.declaration_points(Suit::kClubs), other.declaration_points(Suit::kClubs)) / 4;
}

}  // namespace

int apart(std::span<const int> some, std::span<const int> others) {
  return std::transform_reduce(some.begin(), some.end(), others.begin(), 0, std::plus(),
                               [](int a, int b) { return std::abs(a - b); });
}

Weights::Weights(const Rules& trained_for)
    : rules(trained_for),
      policy({.inputs = kStockInputs, .deal_units = 96, .head_units = 48, .outputs = 24, .heads = kSuits}),
      value({.inputs = kStockInputs, .deal_units = 96, .head_units = 32, .outputs = 1}),
      playoff({.inputs = kPlayoffInputs, .deal_units = 96, .head_units = 32, .outputs = 1}),
      belief({.inputs = kBeliefInputs, .deal_units = 48, .head_units = 16, .outputs = 1}) {}

std::string Weights::to_bytes() const {
  ByteWriter writer(kMagic, kVersion);
  writer.text(rules.spec());
  writer.number(deals);
  for (const Network* network : networks()) {
    for (const int number : numbers_of(network->shape())) writer.number(number, 4);
    writer.floats(network->parameters());
  }
  return writer.finish();
}

std::optional<Advantages> Weights::advantages(const Moment& moment, const Rules& played) const {
  if (!large) return {};
  Advantages found = {logits_at(*thread_evaluator(large, played), moment)};
  if (large::plays_for_match(moment.position.table, played))
    found.reward_per_point = 1 / large::kPointsPerMatchReward;
  return found;
}

const Weights& Weights::small_for(const Rules& played) const {
  const Weights* nearest = this;
  for (const std::shared_ptr<const Weights>& other : taught) {
    if (distance(other->rules, played) <= distance(nearest->rules, played)) nearest = other.get();
  }
  return *nearest;
}

std::string_view Weights::shipped_file(std::string_view name) {
  const auto* found = std::ranges::find(kShipped, name, [](const auto& shipped) { return shipped.first; });
  return found == kShipped.end() ? "" : found->second;
}

Weights Weights::from_bytes(std::string_view bytes) {
  if (Tensors::starts(bytes)) return from_tensors(bytes);
  ByteReader reader(bytes, kMagic, kVersion, "weights file");
  Weights weights(Rules::parse(reader.text()));
  weights.deals = reader.number();
  for (Network* network : weights.networks()) {
    for (const int number : numbers_of(network->shape())) {
      if (reader.number(4) != static_cast<std::uint64_t>(number)) {
        throw std::invalid_argument("its networks have another shape than this format version's");
      }
    }
    reader.floats(network->parameters());
  }
  reader.finish();
  weights.checksum = hexadecimal(checksum_of(bytes.substr(0, bytes.size() - 8)));
  return weights;
}

Weights Weights::load(const std::string& path) {
  try {
    return from_bytes(read_file(path));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("cannot use the weights in " + path + ": " + error.what());
  }
}

std::shared_ptr<const Weights> Weights::cached(const std::string& path) {
  struct Entry {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::string ends;
    std::shared_ptr<const Weights> weights;
  };
  struct Cache {
    std::mutex mutex;
    std::vector<Entry> entries;
  };
  constexpr std::size_t kKept = 8;
  static Cache& cache = *new Cache;  // never destroyed: a thread may still be searching as the program ends
  std::error_code unreadable;        // Weights::load says why
  Entry wanted{std::filesystem::absolute(path, unreadable),
               std::filesystem::last_write_time(path, unreadable), both_ends(path), nullptr};
  const std::scoped_lock lock(cache.mutex);
  for (const Entry& entry : cache.entries) {
    if (entry.path == wanted.path && entry.written == wanted.written && entry.ends == wanted.ends)
      return entry.weights;
  }
  wanted.weights = std::make_shared<const Weights>(Weights::load(path));
  if (cache.entries.size() == kKept) cache.entries.erase(cache.entries.begin());
  return cache.entries.emplace_back(std::move(wanted)).weights;
}

}  // namespace pinochle
