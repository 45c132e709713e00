/// A thread-safe sliding window: entries addressed by a growing id, as a replicated log keeps those
/// in flight. Any number of threads may set, get and slide at once.
///
///     start              end         start + common     start + special
///       v                 v               v                  v
///       [USE][NULL][USE]  [NULL][NULL]    [ reserved ]
///
/// get() returns a value that was set for that very id, alive until it is reverted. A set that
/// succeeded is seen by later gets until its id slides out. Each accepted value is released once.
/// set() and get() act as seq_cst operations, against the caller's own atomics too.
///
/// The three schemes have one interface, in base.hpp, and differ in how they guard `start`.
#pragma once

#include <ringside/window/scheme1.hpp>
#include <ringside/window/scheme2.hpp>
#include <ringside/window/scheme3.hpp>

namespace ringside {

/// Scheme 2 is the default, as readers cannot starve its mover.
template <class Value, class Rules = WindowRules<Value>>
using SlidingWindow = WindowScheme2<Value, Rules>;

}  // namespace ringside
