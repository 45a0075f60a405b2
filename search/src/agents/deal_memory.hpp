// What an agent on a clock carries through a deal. Under an iteration budget nothing is carried.
#pragma once

#include "belief/particle_source.hpp"
#include "common/carried.hpp"

namespace pinochle {

struct DealMemory {
  Carried<double> ms_left;
  CarriedParticles particles;
};

}  // namespace pinochle
