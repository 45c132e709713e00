#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haproxy/salvage.hpp"
#include "structures/ring/record_index.hpp"

namespace ringside::haproxy {

/// A ring file's contents at one moment, to look at any part of.
class Snapshot {
 public:
  /// Messages that `earlier` also had keep their numbers. It waits `patience` to tell a message
  /// that is being written from one that never will be. Throws BadInput.
  explicit Snapshot(const RingFile& file, const Snapshot* earlier = nullptr,
                    std::chrono::milliseconds patience = std::chrono::milliseconds(100));

  [[nodiscard]] const Header& header() const { return header_; }
  /// Messages are numbered from first() up to but not including end().
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  [[nodiscard]] Record message(std::uint64_t number) const;
  [[nodiscard]] std::uint8_t readers_at(Offset at) const { return bytes_[at]; }
  /// The message that this byte belongs to, or the nearest. There must be one.
  [[nodiscard]] std::uint64_t message_at(Offset offset) const;
  /// The next one from `from` on that has these bytes, going round to the first.
  [[nodiscard]] std::optional<std::uint64_t> find(std::string_view text, std::uint64_t from) const;

  /// Whether messages came and went between the earlier snapshot and this.
  [[nodiscard]] bool missed_some() const { return missed_some_; }
  [[nodiscard]] const std::string& damage() const { return damage_; }
  /// The layout, size and use, and who holds what back.
  [[nodiscard]] std::string summary() const;

  [[nodiscard]] core::Frame frame(const core::Viewport& viewport,
                                  std::optional<std::uint64_t> selected = {}) const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  void copy_from(const RingFile& file);
  void index_records(Salvager salvager);
  void note_readers(Offset at);
  [[nodiscard]] std::optional<Record> record_from(Offset at) const {
    return record_at(bytes_, index_.past_gaps(at), tail_);
  }
  void number_after(const Snapshot& earlier);

  std::string path_;
  Header header_;
  std::unique_ptr<std::uint8_t, void (*)(void*)> storage_;
  CircularBytes bytes_;
  Offset head_{};
  Offset tail_{};
  std::uint64_t first_ = 1;
  std::uint64_t end_ = 1;
  core::RecordIndex index_;
  std::vector<core::RingPicture::Barrier> barriers_;
  std::uint64_t readers_ = 0;
  std::uint64_t first_held_ = 0;  // the message after the oldest barrier
  bool missed_some_ = false;
  bool in_mid_write_ = false;
  std::string damage_;
};

}  // namespace ringside::haproxy
