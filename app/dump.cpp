#include <fcntl.h>
#include <unistd.h>

#include <QByteArray>
#include <print>
#include <thread>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "app/output.hpp"
#include "haproxy/stream.hpp"
#include "ui/text.hpp"

namespace ringside::app {

namespace {

constexpr std::size_t output_block = 256 << 10;
constexpr std::chrono::milliseconds follow_interval{5};

/// Prints messages as they are, or for a terminal with their control codes spelt out, or as JSON.
class MessagePrinter {
 public:
  MessagePrinter(const haproxy::Stream& stream, const Arguments& arguments)
      : stream_(stream), as_json_(arguments.json), in_a_list_(arguments.json && !arguments.follow) {
    // If it is a pipe, a larger one means fewer turns between us and its reader.
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
  }

  void add(const Record& record, std::uint8_t readers) {
    if (as_json_) {
      add_json(record, readers);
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

 private:
  void add_json(const Record& record, std::uint8_t readers) {
    const std::string bytes = record.text();
    Json message{{"offset", number(record.at) % stream_.header().size},
                 {"readers", readers},
                 {"length", bytes.size()},
                 {"text", bytes}};
    const QByteArray raw = QByteArray::fromStdString(bytes);
    if (!raw.isValidUtf8()) message["base64"] = raw.toBase64().toStdString();
    if (in_a_list_) text_ += std::exchange(is_first_, false) ? "\n" : ",\n";
    text_ += message.dump(-1, ' ', true, Json::error_handler_t::replace);
    if (!in_a_list_) text_ += '\n';
  }

  const haproxy::Stream& stream_;
  bool as_json_;
  bool in_a_list_;
  bool is_first_ = true;
  bool to_terminal_ = isatty(STDOUT_FILENO) != 0;
  std::string text_;
};

}  // namespace

Exit dump(const Arguments& arguments) {
  haproxy::Stream stream(arguments.scenario);
  MessagePrinter printer(stream, arguments);
  const auto remark = [&](std::string_view what) {
    printer.flush();
    std::print(stderr, "ringside: {}: {}\n", arguments.scenario, what);
  };
  const haproxy::Stream::Sink sink{
      [&](const Record& record, std::uint8_t readers) { printer.add(record, readers); },
      [&] { remark("messages were missed here, as the writer lapped us"); }};
  for (std::string told; arguments.follow; std::this_thread::sleep_for(follow_interval)) {
    if (stream.follow(sink)) remark("a new file has taken its place, and is followed from here");
    if (std::exchange(told, stream.damage()) != stream.damage() && !told.empty()) remark(told);
    printer.flush();
    if (interruption().stop_requested()) return Exit::fine;
  }

  // The list is printed as it is read, as it may be larger than memory.
  const haproxy::Header header = stream.header();
  if (arguments.json) {
    std::print(R"({{"layout": "{}", "size": {}, "head": {}, "used": {}, "messages": [)",
               header.layout(), header.size, header.head, header.used);
  }
  stream.drain(sink);
  printer.flush();
  if (arguments.json) {
    std::print("\n], \"readers_at_end\": {}, \"damage\": {}}}\n", stream.readers_at_end(),
               (stream.damage().empty() ? Json() : Json(stream.damage())).dump());
  }
  if (stream.damage().empty()) return Exit::fine;
  remark(stream.damage());
  return Exit::violation;
}

}  // namespace ringside::app
