// Teaches small networks to do as the large ones do, under one set of rules.
#pragma once

#include <cstdint>

#include "networks/large_evaluator.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

// They start as the teacher's own base, and play the deals themselves. Their belief network stays as it was.
Weights taught_by(const large::Networks& teacher, const Rules& rules, std::uint64_t deals, std::uint64_t seed,
                  const Poll& poll = nullptr);

}  // namespace pinochle
