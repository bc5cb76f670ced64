// error: a View takes at most one layout
#include <heddle/core.hpp>

heddle::View<int*, heddle::LayoutLeft, heddle::LayoutRight> misuse;
