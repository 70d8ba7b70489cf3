#include "Activation.hpp"

#include <cmath>

float activation(float x)
{
    return 1 - 2 / (std::exp(2 * x) + 1);
}
