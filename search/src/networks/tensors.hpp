// Reads a safetensors file: the length of a JSON header, the header, and the bytes that it describes.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pinochle {

// Throws std::invalid_argument, with a reason that reads on from the file's name.
class Tensors {
 public:
  static bool starts(std::string_view bytes) { return bytes.size() > 8 && bytes[8] == '{'; }

  // The bytes must outlive it.
  explicit Tensors(std::string_view bytes);

  std::string_view data() const { return data_; }
  // A field of the JSON object that the metadata has under "pinochle", as "architecture/width" or "small/0".
  bool has(const std::string& field) const { return description_.contains(field); }
  const std::string& text(const std::string& field) const;
  int number(const std::string& field, int low, int high) const;
  // A tensor of F32 or F16 that has this shape.
  std::vector<float> floats(const std::string& name, const std::vector<std::size_t>& shape) const;

 private:
  // Each text or number in a JSON document, by the keys and indices that lead to it.
  using Fields = std::map<std::string, std::string>;

  Fields header_;
  Fields description_;
  std::string_view data_;
};

}  // namespace pinochle
