#include "haproxy/follower.hpp"

#include "model/bad_input.hpp"

namespace ringside::haproxy {

bool Follower::follow(const Stream::Sink& sink) {
  for (Stream& stream : streams_) {
    try {
      stream.drain(sink);
    } catch (const core::BadInput&) {  // NOLINT(bugprone-empty-catch): it may be reused.
    }
  }
  const RingFile& newest = streams_.back().file();
  if (std::ranges::any_of(streams_, [](const Stream& each) { return !each.file().was_replaced(); }))
    return false;
  try {
    streams_.emplace_back(newest.path(), patience_);
  } catch (const core::BadInput&) {
    return false;  // It is being set up.
  }
  if (streams_.size() > most_files) streams_.pop_front();
  return true;
}

}  // namespace ringside::haproxy
