// error: a View takes one index for each of its dimensions
#include <heddle/core.hpp>

int misuse(const heddle::View<int**>& view) { return view(1); }
