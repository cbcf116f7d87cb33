#include "base/recording.h"

bool recording_paused;
