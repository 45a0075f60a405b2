#include "networks/tensors.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace pinochle {
namespace {

constexpr std::size_t kLongestHeader = 1 << 20;
constexpr std::size_t kLongestPath = 200;  // which also bounds the nesting

void expect(bool holds, const std::string& otherwise = "its header is damaged") {
  if (!holds) throw std::invalid_argument(otherwise);
}

// Just enough JSON: what we read has no escapes but for quotes and backslashes.
class JsonReader {
 public:
  JsonReader(std::string_view text, std::map<std::string, std::string>& fields)
      : rest_(text), fields_(fields) {}

  void read(const std::string& path) {
    expect(path.size() <= kLongestPath);
    const std::string prefix = path.empty() ? path : path + "/";
    if (takes('{')) {
      items('}', [&](int /*index*/) {
        const std::string key = string();
        expect(takes(':') && !key.empty());
        read(prefix + key);
      });
    } else if (takes('[')) {
      items(']', [&](int index) { read(prefix + std::to_string(index)); });
    } else if (rest_.starts_with('"')) {
      fields_[path] = string();
    } else {
      const std::string_view word = rest_.substr(0, rest_.find_first_of(",]} \n"));
      expect(!word.empty());
      rest_.remove_prefix(word.size());
      if (word != "null") fields_[path] = word;
    }
  }

 private:
  bool takes(char sign) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  template <class Item>
  void items(char end, Item item) {
    if (takes(end)) return;
    int index = 0;
    do {
      item(index++);
    } while (takes(','));
    expect(takes(end));
  }

  std::string string() {
    expect(takes('"'));
    std::string text;
    for (; !rest_.starts_with('"'); rest_.remove_prefix(1)) {
      if (rest_.starts_with("\\\"") || rest_.starts_with("\\\\")) rest_.remove_prefix(1);
      expect(!rest_.empty());
      text += rest_.front();
    }
    rest_.remove_prefix(1);
    return text;
  }

  std::string_view rest_;
  std::map<std::string, std::string>& fields_;
};

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return value;
}

float from_half(std::uint32_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const float size = exponent == 31
                         ? INFINITY
                         : std::ldexp(static_cast<float>((bits & 1023) + (exponent > 0 ? 1024 : 0)),
                                      std::max(exponent, 1) - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

std::uint64_t whole(const std::string& digits) {
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  expect(error == std::errc() && stop == digits.data() + digits.size());
  return value;
}

}  // namespace

Tensors::Tensors(std::string_view bytes) {
  const std::uint64_t length = little_endian(bytes.substr(0, 8));
  expect(length <= kLongestHeader, "it is not a weights file of pinochle-ai");
  expect(8 + length <= bytes.size(), "it is cut short");
  JsonReader(bytes.substr(8, length), header_).read("");
  data_ = bytes.substr(8 + length);
  const auto described = header_.find("__metadata__/pinochle");
  expect(described != header_.end(), "it is a safetensors file, but not of pinochle-ai");
  JsonReader(described->second, description_).read("");
}

const std::string& Tensors::text(const std::string& field) const {
  expect(has(field), "its description lacks " + field);
  return description_.at(field);
}

int Tensors::number(const std::string& field, int low, int high) const {
  const std::uint64_t value = whole(text(field));
  expect(value >= static_cast<std::uint64_t>(low) && value <= static_cast<std::uint64_t>(high),
         "its " + field + " is " + std::to_string(value) + ", and this release reads " + std::to_string(low) +
             (high > low ? " to " + std::to_string(high) : ""));
  return static_cast<int>(value);
}

std::vector<float> Tensors::floats(const std::string& name, const std::vector<std::size_t>& shape) const {
  // Far above any trained weight, and low enough that no sum of them overflows.
  constexpr float kLargest = 1e6F;
  const auto field = [&](const std::string& key) {
    const auto found = header_.find(name + "/" + key);
    return found == header_.end() ? std::string() : found->second;
  };
  const std::string type = field("dtype");
  expect(type == "F32" || type == "F16", "it has no tensor " + name + " of F32 or F16");
  std::size_t count = 1;
  for (std::size_t axis = 0; axis <= shape.size(); ++axis) {
    expect(field("shape/" + std::to_string(axis)) == (axis < shape.size() ? std::to_string(shape[axis]) : ""),
           "its tensor " + name + " has another shape than its architecture says");
    if (axis < shape.size()) count *= shape[axis];
  }
  const std::size_t size = type == "F32" ? 4 : 2;
  const std::uint64_t first = whole(field("data_offsets/0"));
  expect(first <= data_.size() && count * size <= data_.size() - first, "it is cut short");
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = static_cast<std::uint32_t>(little_endian(data_.substr(first + i * size, size)));
    values[i] = size == 4 ? std::bit_cast<float>(bits) : from_half(bits);
    if (!(std::abs(values[i]) <= kLargest))
      throw std::invalid_argument("it holds a number that no network can use");
  }
  return values;
}

}  // namespace pinochle
