#include "networks/weights.hpp"

#include <filesystem>
#include <fstream>
#include <mutex>

#include "networks/bytes.hpp"

namespace pinochle {
namespace {

constexpr std::string_view kMagic = "PINOCHLE-WEIGHTS";
constexpr int kVersion = 1;
constexpr std::uintmax_t kLargestFile = 64 << 20;

std::array<int, 6> numbers_of(const Shape& shape) {
  return {shape.inputs, Shape::kSuitUnits, shape.deal_units, shape.head_units, shape.outputs, shape.heads};
}

std::string read_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::invalid_argument(error.message());
  if (size > kLargestFile) throw std::invalid_argument("it is larger than 64 MB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw std::invalid_argument("it cannot be read");
  }
  return bytes;
}

// A weights file ends in its checksum. Copying tools keep a file's time, so that alone would not do.
std::array<char, 8> last_bytes(const std::string& path) {
  std::array<char, 8> bytes{};
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable))
    std::ifstream(path, std::ios::binary)
        .seekg(-std::ssize(bytes), std::ios::end)
        .read(bytes.data(), bytes.size());
  return bytes;
}

}  // namespace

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

Weights Weights::from_bytes(std::string_view bytes) {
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
    std::array<char, 8> ending;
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
               std::filesystem::last_write_time(path, unreadable), last_bytes(path), nullptr};
  const std::scoped_lock lock(cache.mutex);
  for (const Entry& entry : cache.entries) {
    if (entry.path == wanted.path && entry.written == wanted.written && entry.ending == wanted.ending)
      return entry.weights;
  }
  wanted.weights = std::make_shared<const Weights>(Weights::load(path));
  if (cache.entries.size() == kKept) cache.entries.erase(cache.entries.begin());
  return cache.entries.emplace_back(std::move(wanted)).weights;
}

}  // namespace pinochle
