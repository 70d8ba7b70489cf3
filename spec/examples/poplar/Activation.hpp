#pragma once

float activation(float x);
