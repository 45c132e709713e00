#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "haproxy/snapshot.hpp"

namespace ringside::haproxy {

using SnapshotPointer = std::shared_ptr<const Snapshot>;

/// Looks at a ring file again and again, until `show` returns false or a stop is requested. `show`
/// gets the latest snapshot, beginning from `last`, and whatever should be said about it.
void watch(const std::string& path, SnapshotPointer last, const std::stop_token& stop,
           const std::function<bool(const SnapshotPointer&, const std::string& remark)>& show);

}  // namespace ringside::haproxy
