#include "haproxy/watch.hpp"

#include <ringside/sync/parking.hpp>

namespace ringside::haproxy {

namespace {

constexpr std::chrono::milliseconds reading_interval{50};
// Below this a ring is read again even if its header is the same, to see its readers move.
constexpr std::uint64_t quickly_read_bytes = 4 << 20;

std::string look_again(const std::string& path, std::unique_ptr<RingFile>& file,
                       SnapshotPointer& last) {
  // A mere check of the configuration leaves an empty file, while the old one is still written.
  const bool restarted = file && file->was_replaced() && RingFile(path).header().used > 1;
  if (!file || restarted) file = std::make_unique<RingFile>(path);
  if (restarted) {
    last = std::make_shared<Snapshot>(*file);
    return "A new file has taken the place of the old one, as happens when HAProxy restarts. "
           "What the old process still logs goes to the file whose name ends in .bak.";
  }
  if (last && last->header().size > quickly_read_bytes && last->header() == file->header())
    return {};
  last = std::make_shared<Snapshot>(*file, last.get());
  if (!last->missed_some()) return {};
  return "Messages were missed, as the writer went round the whole ring between two looks.";
}

}  // namespace

void watch(const std::string& path, SnapshotPointer last, const std::stop_token& stop,
           const std::function<bool(const SnapshotPointer&, const std::string& remark)>& show) {
  std::unique_ptr<RingFile> file;
  for (native::Parking bed; !stop.stop_requested();) {
    const auto began = std::chrono::steady_clock::now();
    std::string remark;
    try {
      remark = look_again(path, file, last);
    } catch (const std::exception& error) {
      remark = error.what();
    }
    if (!show(last, remark)) return;
    // A large ring is read less often, so that following takes at most a fifth of a core.
    const auto rest = reading_interval + 4 * (std::chrono::steady_clock::now() - began);
    bed.sleep({}, [] { return false; }, deadline_after(rest), stop);
  }
}

}  // namespace ringside::haproxy
