// error: a View's indices are integers
#include <heddle/core.hpp>

int misuse(const heddle::View<int*>& view) { return view(0.5); }
