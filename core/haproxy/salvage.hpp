/// Tells which of a ring file's records can be trusted, after a crash or a bad copy too.
///
/// The format has no checksums. But nearly every reader count is 0, while a byte of text that is
/// taken for one is large, and true records chain exactly to the tail.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "haproxy/ring_file.hpp"

namespace ringside::haproxy {

/// Below a tab, which is the least byte of text.
[[nodiscard]] constexpr bool is_small_count(std::uint8_t count) { return count < '\t'; }

/// Gives `visit` each record from the count at `at` to that at `last`, while it lies between small
/// counts, or ends by `vouched`. Returns the count where it stopped, which is for a Salvager.
Offset walk_plain_records(const CircularBytes& bytes, Offset at, Offset last, Offset vouched,
                          auto visit) {
  Offset reached = at;
  visit_records(
      bytes, at, last, [&] { return reached == at; },
      [&](const Record& record) {
        const bool is_plain =
            is_small_count(bytes[record.at]) && is_small_count(bytes[record.next]);
        if (!is_plain && record.next > vouched) return;
        visit(record);
        reached = record.next;
      });
  return reached;
}

/// What is wrong with a file, in the order in which it was found.
class Damage {
 public:
  void add(std::string fault);
  /// Empty if there is none.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::string> first_faults_;
  std::size_t count_ = 0;
};

/// Empty unless the file is shorter than its header says.
[[nodiscard]] std::string fault_of_length(const Header& header);

/// Serves one walk, and reads what it needs of the file by itself.
class Salvager {
 public:
  struct Ruling {
    enum class Kind : std::uint8_t {
      sound,    ///< The record is good, and ends at `next`.
      skip,     ///< Nothing before `next` can be trusted.
      changed,  ///< HAProxy was writing it, so look again.
      stop,     ///< It is unfinished, and nothing follows it.
    };
    Kind kind;
    Offset next{};
    std::string fault{};
  };

  /// A record that is unfinished for this long is taken to have lost its writer.
  Salvager(const RingFile& file, std::chrono::milliseconds patience)
      : file_(file), patience_(patience) {}

  /// On the record after the count at `at`. The tail's count is at `last`.
  [[nodiscard]] Ruling rule_on(const Header& header, Offset at, Offset last);

 private:
  /// The area, read a page at a time.
  class Area {
   public:
    void reset(const RingFile& file, const Header& header);
    [[nodiscard]] std::uint8_t operator[](Offset at) const;

   private:
    const RingFile* file_ = nullptr;
    Header header_;
    mutable std::vector<std::uint8_t> page_ = std::vector<std::uint8_t>(16 << 10);
    mutable std::optional<std::uint64_t> first_;
  };

  [[nodiscard]] bool is_mark(Offset at) const {
    return header_.generation == 2 && area_[at] == 255;
  }
  [[nodiscard]] Offset last_present(Offset from) const;
  [[nodiscard]] std::optional<Offset> end_of_record(Offset at) const;
  [[nodiscard]] bool is_count(Offset at) const;
  [[nodiscard]] bool has_rival(Offset at, Offset next) const;
  [[nodiscard]] Offset resume_after(Offset at) const;
  [[nodiscard]] bool chains_on(Offset& at) const;
  [[nodiscard]] bool changes_soon(Offset at);
  [[nodiscard]] Ruling skip(Offset at, std::string_view cause);

  const RingFile& file_;
  std::chrono::milliseconds patience_;
  Header header_;
  Area area_;
  Offset last_{};
  unsigned readers_ = 0;  // in the large counts that were passed
  int skips_ = 0;
};

}  // namespace ringside::haproxy
