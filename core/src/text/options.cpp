#include "pinochle/options.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "pinochle/text.hpp"

namespace pinochle {
namespace {

// Takes 10000, 10_000 and 1e4 alike.
std::optional<double> read_number(std::string_view text, double low, double high) {
  std::string digits(text.starts_with('+') ? text.substr(1) : text);
  std::erase(digits, '_');
  if (digits.starts_with('+') || digits.find_first_not_of("0123456789.eE+-") != std::string::npos) return {};
  // Before version 20, libc++ has no from_chars for a double.
  std::istringstream stream(digits);
  stream.imbue(std::locale::classic());
  double number = 0;
  if (!(stream >> number) || !stream.eof() || number < low || number > high) return {};
  return number + 0.0;  // no negative zero
}

bool starts_with_option(std::string_view text) {
  const std::size_t end = text.find_first_of("=,");
  if (end == std::string_view::npos || text[end] != '=') return false;
  const std::string name = lowered(trimmed(text.substr(0, end)));
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-' || c >= 0x80;
  });
}

std::invalid_argument given_twice(std::string_view option) {
  return std::invalid_argument("the option " + in_quotes(option) + " is given twice");
}

struct Printer {
  std::string operator()(bool on) const { return on ? "on" : "off"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(const std::string& word) const { return word; }
  std::string operator()(double number) const {
    if (number == std::floor(number)) return std::to_string(static_cast<std::int64_t>(number));
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr};
  }
  std::string operator()(const std::vector<int>& numbers) const {
    std::string text;
    for (const int number : numbers) text.append(text.empty() ? "" : "/").append(std::to_string(number));
    return text;
  }
};

}  // namespace

Spec Spec::parse(std::string_view text) {
  constexpr std::size_t kLongest = 8192;
  if (text.size() > kLongest)
    throw std::invalid_argument("a spec may have at most 8192 bytes: " + in_quotes(text));
  const std::size_t colon = text.find(':');
  Spec spec{lowered(trimmed(text.substr(0, colon))), {}};
  if (colon == std::string_view::npos) return spec;
  for (auto [option, value] : settings_as_typed(text.substr(colon + 1))) {
    option = lowered(option);
    std::ranges::replace(option, '-', '_');
    if (spec.sets(option)) throw given_twice(option);
    while (value.ends_with(',')) value = std::string(trimmed(value.substr(0, value.size() - 1)));
    spec.settings.emplace_back(std::move(option), std::move(value));
  }
  return spec;
}

std::vector<std::pair<std::string, std::string>> Spec::settings_as_typed(std::string_view text) {
  Spec spec;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = text.find(',', start);
    while (end != std::string_view::npos && !starts_with_option(text.substr(end + 1)))
      end = text.find(',', end + 1);
    const std::string_view setting = trimmed(text.substr(start, end - start));
    start = end == std::string_view::npos ? end : end + 1;
    if (setting.find_first_not_of(", ") == std::string_view::npos) continue;
    const std::size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string_view::npos)
      throw std::invalid_argument(in_quotes(setting) + " is not of the form option=value");
    const std::string option(trimmed(setting.substr(0, equals)));
    if (spec.sets(option)) throw given_twice(option);
    spec.settings.emplace_back(option, trimmed(setting.substr(equals + 1)));
  }
  return spec.settings;
}

bool Spec::sets(std::string_view option) const {
  return std::ranges::any_of(settings, [&](const auto& setting) { return setting.first == option; });
}

void Options::add(std::string name, bool& variable, std::string help) {
  add({std::move(name), "on or off", std::move(help), [&variable] { return Value(variable); },
       [&variable](std::string_view text) {
         const std::string word = lowered(text);
         const bool on = word == "on" || word == "true" || word == "yes" || word == "1";
         if (!on && word != "off" && word != "false" && word != "no" && word != "0") return false;
         variable = on;
         return true;
       }});
}

void Options::add(std::string name, int& variable, int low, int high, std::string help) {
  add({std::move(name), "a whole number from " + std::to_string(low) + " to " + std::to_string(high),
       std::move(help), [&variable] { return Value(std::int64_t{variable}); },
       [&variable, low, high](std::string_view text) {
         const std::optional<double> number = read_number(text, low, high);
         if (!number || *number != std::floor(*number)) return false;
         variable = static_cast<int>(*number);
         return true;
       }});
}

void Options::add(std::string name, double& variable, double low, double high, std::string help) {
  add({std::move(name), "a number from " + text(low) + " to " + text(high), std::move(help),
       [&variable] { return Value(variable); },
       [&variable, low, high](std::string_view typed) {
         const std::optional<double> number = read_number(typed, low, high);
         variable = number.value_or(variable);
         return number.has_value();
       }});
}

void Options::add_choice(std::string name, const std::vector<std::string>& words, std::string help,
                         std::function<int()> get, std::function<void(int)> set) {
  add({std::move(name), joined(words, " or "), std::move(help),
       [words, index = std::move(get)] { return Value(words[index()]); },
       [words, choose = std::move(set)](std::string_view text) {
         std::string word = lowered(text);
         std::ranges::replace(word, '-', '_');
         const auto found = std::ranges::find(words, word);
         if (found != words.end()) choose(static_cast<int>(found - words.begin()));
         return found != words.end();
       }});
}

void Options::apply(const Spec& spec) const {
  for (const auto& [name, value] : spec.settings) {
    const auto option = std::ranges::find(options_, name, &Option::name);
    if (option == options_.end()) {
      std::vector<std::string> names(options_.size());
      std::ranges::transform(options_, names.begin(), &Option::name);
      throw std::invalid_argument(
          spec.name + " has no option " + in_quotes(name) +
          (names.empty() ? "; it takes none" : "; its options are " + joined(names, ", ")));
    }
    if (!option->set(value)) {
      throw std::invalid_argument(name + " must be " + option->allowed + ", not " + in_quotes(value));
    }
  }
}

std::string Options::spec(std::string_view name, const Options* defaults) const {
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < options_.size(); ++i) {
    const Value value = options_[i].get();
    if (defaults == nullptr || value != defaults->options_[i].get()) {
      settings.push_back(options_[i].name + "=" + text(value));
    }
  }
  return std::string(name) + (settings.empty() ? "" : ":") + joined(settings, ",");
}

std::string Options::text(const Value& value) { return std::visit(Printer(), value); }

}  // namespace pinochle
