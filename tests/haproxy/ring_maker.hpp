#pragma once

#include <QFile>
#include <cstring>
#include <deque>
#include <ringside/ring/records.hpp>

namespace ringside::test {

/// Makes ring files as HAProxy lays them out. The header's length picks the layout: 72 and 64 are
/// generation 1, and 192 and 32 generation 2.
struct RingMaker {
  explicit RingMaker(std::uint64_t header_length, std::uint64_t file_length = 4096)
      : header(header_length), area(file_length - header_length, 0xEE) {
    area[0] = 0;
  }

  void write(const std::string& text) {
    for (; tail - head + 1 + record_size(text.size()) + (is_old() ? 0 : 2) > area.size();
         kept.pop_front()) {
      head = head + record_size(kept.front().size());
    }
    const CircularBytes bytes(area);
    varint::encode(text.size(), [&](std::uint8_t byte) { bytes[tail = tail + 1] = byte; });
    tail = bytes.copy_in(tail + 1, std::as_bytes(std::span(text)));
    bytes[tail] = 0;
    kept.push_back(text);
  }

  std::uint8_t& operator[](Offset at) { return CircularBytes(area)[at]; }

  [[nodiscard]] Offset count_before(std::size_t message) const {
    Offset at = head;
    for (std::size_t i = 0; i < message; ++i) at = at + record_size(kept[i].size());
    return at;
  }

  [[nodiscard]] QByteArray bytes() const {
    QByteArray file(static_cast<qsizetype>(header), '\0');
    const auto put = [&](std::uint64_t at, std::uint64_t value) {
      std::memcpy(file.data() + at, &value, 8);
    };
    put(0, area.size());
    put(8, is_old() ? 0x7F0000001000 + header : header);
    put(header == 192 ? 128 : 24, number(head) % area.size());
    put(header == 192 ? 64 : 16, is_old() ? tail - head + 1 : (number(tail) + 1) % area.size());
    if (is_old()) put(header - 16, locked ? 1 : 0);
    return file.append(reinterpret_cast<const char*>(area.data()), std::ssize(area));
  }

  /// In place, as a mapped file is written.
  static std::string save(const QString& path, const QByteArray& contents) {
    QFile file(path);
    if (!file.open(QIODevice::ReadWrite) || file.write(contents) != contents.size() ||
        !file.resize(contents.size())) {
      throw std::runtime_error(file.errorString().toStdString());
    }
    return path.toStdString();
  }

  [[nodiscard]] bool is_old() const { return header == 72 || header == 64; }

  std::uint64_t header;
  std::vector<std::uint8_t> area;
  Offset head{};
  Offset tail{};
  bool locked = false;
  std::deque<std::string> kept;
};

}  // namespace ringside::test
