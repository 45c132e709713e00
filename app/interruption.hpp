/// Ctrl-C, and the signal with which a system asks a program to end.
#pragma once

#include <stop_token>

namespace ringside::app {

/// Call it before any other thread is started. The first signal ends the program, unless a command
/// has asked for interruption(). The second always does.
void watch_for_interruption();

/// For a command that can stop early and still give what it has.
[[nodiscard]] std::stop_token interruption();

}  // namespace ringside::app
