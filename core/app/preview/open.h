#pragma once

#include "app/command.h"

// Runs the window until it is closed. orbweave-preview has it from window.c; orbweave has launch.c's, which hands over.
bool ow_preview_open(const OwArguments *arguments, GError **error);
