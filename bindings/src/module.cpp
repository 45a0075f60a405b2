// The extension. It is compiled once, and linked with the libraries of each instruction set.
#include "binding.hpp"

PYBIND11_MODULE(engine, module) {
  using namespace pinochle::python;
  bind_cards(module);
  bind_deals(module);
  bind_agents(module);
  bind_games(module);
  bind_playoffs(module);
  bind_learning(module);
  bind_environments(module);
  bind_networks(module);
  bind_search(module);
  bind_targets(module);
  bind_practice(module);
  bind_analysis_tools(module);
  bind_exploits(module);

  seal_classes(module);
}
