/* The flag that a signal handler shares with the executors. */
#include "engine/model/alarm.h"

volatile sig_atomic_t tc_alarm_has_rung;
