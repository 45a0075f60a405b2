// Reads the JSON Lines files in tests/data. They are flat and have no escapes, so slicing is enough.
#pragma once

#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"

namespace pinochle::testing {

class Vector {
 public:
  explicit Vector(std::string line) : line_(std::move(line)) {}

  // A field's text, without its quotes or brackets.
  std::string text(const std::string& key) const {
    const std::size_t name = line_.find('"' + key + "\":");
    if (name == std::string::npos) throw std::runtime_error("no field " + key);
    const std::size_t start = name + key.size() + 3;
    const std::size_t bracket = std::string_view("\"[{").find(line_[start]);
    if (bracket == std::string_view::npos)
      return line_.substr(start, line_.find_first_of(",}", start) - start);
    return line_.substr(start + 1, line_.find(std::string_view("\"]}")[bracket], start + 1) - start - 1);
  }
  int number(const std::string& key) const { return std::stoi(text(key)); }
  std::vector<std::string> words(const std::string& key) const {
    const std::string field = text(key);
    const std::vector<std::string_view> pieces = split(field, " ,");
    return {pieces.begin(), pieces.end()};
  }
  Scores scores(const std::string& key) const { return {std::stoi(words(key)[0]), std::stoi(words(key)[1])}; }
  Cards cards(const std::string& key) const { return pile_of(parse_cards(text(key))); }
  Rules rules() const {
    std::string spec = text("rules");
    std::erase(spec, '"');
    std::ranges::replace(spec, ':', '=');
    return Rules::parse("standard:" + spec);
  }
  const std::string& line() const { return line_; }

 private:
  std::string line_;
};

inline std::vector<Vector> read_vectors(const std::string& name) {
  std::ifstream file(PINOCHLE_TEST_DATA "/" + name);
  std::vector<Vector> vectors;
  for (std::string line; std::getline(file, line);) vectors.emplace_back(line);
  if (vectors.empty()) throw std::runtime_error("cannot read " + name);
  return vectors;
}

}  // namespace pinochle::testing
