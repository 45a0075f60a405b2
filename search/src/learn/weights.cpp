#include "pinochle/learn/weights.hpp"

#include <filesystem>
#include <fstream>

#include "bytes.hpp"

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
  for (auto byte = bytes.rbegin(); byte != bytes.rbegin() + 8; ++byte) {
    for (const int shift : {4, 0}) weights.checksum += "0123456789abcdef"[*byte >> shift & 15];
  }
  return weights;
}

Weights Weights::load(const std::string& path) {
  try {
    return from_bytes(read_file(path));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("cannot use the weights in " + path + ": " + error.what());
  }
}

}  // namespace pinochle
