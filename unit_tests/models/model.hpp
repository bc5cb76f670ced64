// A model is a small program that calls the library. Its launches run on the checker's threads.
#pragma once

#include <vector>

#include "checker/simulator.hpp"

namespace models {

struct Model {
  const char* name;
  int threads;
  Search search;
  void (*program)();
};

std::vector<Model> engine_models();
std::vector<Model> container_models();

inline void require(bool holds, const char* otherwise) {
  if (!holds) report_fault(otherwise);
}

}  // namespace models
