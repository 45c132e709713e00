#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <QByteArray>
#include <print>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/output.hpp"
#include "haproxy/stream.hpp"
#include "ui/text.hpp"

namespace ringside::app {

namespace {

constexpr std::size_t output_block = 256 << 10;
constexpr int follow_interval_ms = 5;
// How long a message may be unfinished before it is given up for lost.
constexpr std::chrono::milliseconds patience{200};
constexpr std::chrono::milliseconds patience_when_following{1000};

/// Prints messages as they are, or for a terminal with their control codes spelt out, or as JSON.
class MessagePrinter {
 public:
  explicit MessagePrinter(const Arguments& arguments)
      : path_(arguments.scenario),
        as_json_(arguments.json),
        in_a_list_(arguments.json && !arguments.follow) {
    // If it is a pipe, a larger one means fewer turns between us and its reader.
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
  }

  void add(const Record& record, std::uint8_t readers, std::uint64_t place) {
    if (as_json_) {
      add_json(record, readers, place);
    } else if (to_terminal_) {
      text_ += ui::printable(record.text()).toStdString() + '\n';
    } else {
      for (const Bytes piece : {record.payload.first, record.payload.second}) {
        if (!piece.empty()) text_.append(reinterpret_cast<const char*>(piece.data()), piece.size());
      }
      text_ += '\n';
    }
    if (text_.size() >= output_block) flush();
  }

  void flush() {
    if (std::fwrite(text_.data(), 1, text_.size(), stdout) != text_.size() ||
        std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    text_.clear();
  }

  void remark(std::string_view what) {
    flush();
    std::print(stderr, "ringside: {}: {}\n", path_, what);
  }

  [[nodiscard]] haproxy::Stream::Sink sink() {
    return {[this](const Record& record, auto readers, auto place) { add(record, readers, place); },
            [this] { remark("messages were missed here, as the writer lapped us"); },
            [this](const std::string& fault) {
              remark(fault);
              damage.add(fault);
            }};
  }

  haproxy::Damage damage;

 private:
  void add_json(const Record& record, std::uint8_t readers, std::uint64_t place) {
    const std::string bytes = record.text();
    Json message{
        {"offset", place}, {"readers", readers}, {"length", bytes.size()}, {"text", bytes}};
    const QByteArray raw = QByteArray::fromStdString(bytes);
    if (!raw.isValidUtf8()) message["base64"] = raw.toBase64().toStdString();
    if (in_a_list_) text_ += std::exchange(is_first_, false) ? "\n" : ",\n";
    text_ += message.dump(-1, ' ', true, Json::error_handler_t::replace);
    if (!in_a_list_) text_ += '\n';
  }

  std::string path_;
  bool as_json_;
  bool in_a_list_;
  bool is_first_ = true;
  bool to_terminal_ = isatty(STDOUT_FILENO) != 0;
  std::string text_;
};

/// Sleeps, but not through the end of whatever reads our output, which no write would show while
/// the ring is quiet.
void pause_between_looks() {
  pollfd output{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  if (poll(&output, 1, follow_interval_ms) > 0)
    throw std::system_error(EPIPE, std::generic_category(), "cannot write the output");
}

Exit follow(const Arguments& arguments) {
  haproxy::Follower follower(arguments.scenario, patience_when_following);
  MessagePrinter printer(arguments);
  for (const auto sink = printer.sink(); !interruption().stop_requested(); pause_between_looks()) {
    if (follower.follow(sink))
      printer.remark("a new file has taken its place; it and the old one are both followed");
    printer.flush();
  }
  return printer.damage.text().empty() ? Exit::fine : Exit::violation;
}

}  // namespace

Exit dump(const Arguments& arguments) {
  if (arguments.follow) return follow(arguments);
  haproxy::Stream stream(arguments.scenario, patience);
  MessagePrinter printer(arguments);
  // The list is printed as it is read, as it may be larger than memory.
  const haproxy::Header header = stream.header();
  if (arguments.json) {
    std::print(R"({{"layout": "{}", "size": {}, "head": {}, "used": {}, "messages": [)",
               header.layout(), header.size, header.head, header.used);
  }
  stream.drain(printer.sink());
  printer.flush();
  const std::string damage = printer.damage.text();
  if (arguments.json) {
    std::print("\n], \"readers_at_end\": {}, \"damage\": {}}}\n", stream.readers_at_end(),
               (damage.empty() ? Json() : Json(damage)).dump());
  }
  return damage.empty() ? Exit::fine : Exit::violation;
}

}  // namespace ringside::app
