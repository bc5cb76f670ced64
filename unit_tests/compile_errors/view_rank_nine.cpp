// error: a View has at most 8 dimensions
#include <heddle/core.hpp>

heddle::View<int*********> misuse;
