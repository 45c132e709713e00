#pragma once

namespace ringside::ui {

/// Qt paints with a pool of threads, and waits for ever for one that it cannot start. This starts
/// them for good, before a scenario can use up the threads that the system allows.
/// Throws engine::NoThread.
void secure_painting_threads();

}  // namespace ringside::ui
