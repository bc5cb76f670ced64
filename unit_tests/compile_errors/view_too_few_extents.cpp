// error: a View needs an extent for each of its dynamic dimensions
#include <heddle/core.hpp>

void misuse() { heddle::View<int**> view("rho", 4); }
