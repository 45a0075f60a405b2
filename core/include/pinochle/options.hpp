// Specs of the form `name[:option=value,...]`, which describe both rules and agents.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pinochle {

struct Spec {
  std::string name;
  std::vector<std::pair<std::string, std::string>> settings;

  // Names come back in lower case, with `_` for `-` in an option's. Throws std::invalid_argument.
  static Spec parse(std::string_view text);
  // The part after the colon alone, in its own letter case. Only a comma before `option=` starts a setting,
  // so a value may be a list.
  static std::vector<std::pair<std::string, std::string>> settings_as_typed(std::string_view text);
  bool sets(std::string_view option) const;
};

// Named settings, each bound to a variable that must outlive this object.
class Options {
 public:
  using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<int>>;

  struct Option {
    std::string name;
    std::string allowed;  // completes "must be ..."
    std::string help;
    std::function<Value()> get;
    std::function<bool(std::string_view)> set;  // false, changing nothing, for text that is not allowed
  };

  void add(Option option) { options_.push_back(std::move(option)); }
  void add(std::string name, bool& variable, std::string help);
  void add(std::string name, int& variable, int low, int high, std::string help);
  void add(std::string name, double& variable, double low, double high, std::string help);
  // `words` names the enumerators in order.
  template <class Enum>
  void add(std::string name, Enum& variable, const std::vector<std::string>& words, std::string help) {
    add_choice(
        std::move(name), words, std::move(help), [&variable] { return static_cast<int>(variable); },
        [&variable](int index) { variable = static_cast<Enum>(index); });
  }

  // Applies the spec's settings. Throws std::invalid_argument, naming the setting and what is allowed.
  void apply(const Spec& spec) const;
  // `name:option=value,...`, without the options that have the same value in `defaults`.
  std::string spec(std::string_view name, const Options* defaults = nullptr) const;
  const std::vector<Option>& all() const { return options_; }

  static std::string text(const Value& value);

 private:
  void add_choice(std::string name, const std::vector<std::string>& words, std::string help,
                  std::function<int()> get, std::function<void(int)> set);

  std::vector<Option> options_;
};

}  // namespace pinochle
