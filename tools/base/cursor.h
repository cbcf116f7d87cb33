#pragma once
#include <cursor.h>
