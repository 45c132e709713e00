#include <QProcess>
#include <QTemporaryDir>
#include <QUdpSocket>
#include <random>
#include <thread>

#include "tests/haproxy/read_all.hpp"
#include "tests/haproxy/ring_maker.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class RingFileTest : public QObject {
  Q_OBJECT

  static constexpr std::array<std::uint64_t, 4> layouts{72, 64, 192, 32};
  QTemporaryDir folder_;
  std::mt19937 random_{1};

  std::string saved(const RingMaker& ring) {
    return RingMaker::save(folder_.filePath("a.ring"), ring.bytes());
  }
  std::string any_message(int number) {
    return std::to_string(number) + std::string(random_() % 400, static_cast<char>(random_()));
  }
  /// Lines such as a log has, enough to wrap.
  RingMaker ring_of_text(std::uint64_t layout) {
    RingMaker ring(layout);
    for (std::uint64_t lines = 70 + random_() % 60; lines > 0; --lines) {
      std::string line(20 + random_() % (lines % 16 == 0 ? 300 : 80), ' ');
      for (char& letter : line) letter = static_cast<char>(' ' + random_() % 95);
      ring.write(line);
    }
    return ring;
  }

 private Q_SLOTS:
  void every_layout_gives_what_was_kept_after_any_history() {
    for (const std::uint64_t layout : layouts) {
      RingMaker ring(layout);
      for (int i = 0; i < 150; ++i) {
        QVERIFY(Collector(saved(ring)).messages == ring.kept);
        QVERIFY(readers_agree_on(saved(ring)));
        ring.write(i % 9 == 0 ? "" : any_message(i));
      }
    }
  }

  void a_message_larger_than_a_piece_is_whole() {
    RingMaker ring(192, 4 << 20);
    for (const std::size_t size : {3'000'000, 10, 700'000, 900'000})
      ring.write(std::string(size, 'x'));
    QVERIFY(Collector(saved(ring)).messages == ring.kept);
  }

  void after_a_crash_all_but_the_unfinished_message_is_given() {
    for (int round = 0; round < 300; ++round) {
      RingMaker ring = ring_of_text(round % 2 == 0 ? 192 : 32);
      const std::size_t lost = random_() % ring.kept.size();
      const Offset mark = ring.count_before(lost);
      ring[mark] = 255;
      // Its writer may not have come as far as the length.
      if (round % 3 == 0) ring[mark + 1] = static_cast<std::uint8_t>('a' + random_() % 26);
      ring.kept.erase(ring.kept.begin() + static_cast<std::ptrdiff_t>(lost));
      const Collector found(saved(ring));
      QVERIFY(found.messages == ring.kept && readers_agree_on(saved(ring)));
      QVERIFY(found.damage.text().starts_with("a message is missing"));
    }
    RingMaker old = ring_of_text(72);
    old.locked = true;
    old.tail = Offset{number(old.tail) - 3};
    old.kept.pop_back();
    const Collector found(saved(old));
    QVERIFY(found.messages == old.kept && found.damage.text().contains("never finished"));
  }

  void a_message_that_is_finished_in_time_is_no_damage() {
    RingMaker ring = ring_of_text(192);
    const QByteArray whole = ring.bytes();
    ring[ring.count_before(ring.kept.size() - 1)] = 255;
    haproxy::Stream stream(saved(ring), std::chrono::minutes(1));
    std::size_t given = 0;
    std::jthread writer;
    const auto count = [&](auto&&...) {
      if (++given != ring.kept.size() - 1) return;
      writer = std::jthread([&] { RingMaker::save(folder_.filePath("a.ring"), whole); });
    };
    stream.drain({count, [] { QFAIL("lapped"); }, [](const auto&) { QFAIL("damaged"); }});
    QCOMPARE(given, ring.kept.size());
  }

  void a_stale_head_gives_only_true_messages_and_is_told_of() {
    for (const std::uint64_t layout : layouts) {
      const RingMaker ring = ring_of_text(layout);
      for (std::size_t first = 1; first < 6; ++first) {
        const std::deque later(ring.kept.begin() + static_cast<std::ptrdiff_t>(first),
                               ring.kept.end());
        for (Offset at = ring.count_before(first - 1) + 1; at < ring.count_before(first);
             at = at + 1) {
          RingMaker stale = ring;
          stale.head = at;
          const Collector found(saved(stale));
          QVERIFY(found.messages == later && !found.damage.text().empty());
        }
      }
    }
  }

  void a_crowd_of_readers_is_no_damage() {
    for (int readers = 1; readers <= 255; ++readers) {
      RingMaker ring = ring_of_text(readers % 2 == 1 ? 72 : 192);
      ring[ring.count_before(random_() % (ring.kept.size() + 1))] =
          static_cast<std::uint8_t>(readers);
      const Collector found(saved(ring));
      QVERIFY(found.messages == ring.kept && readers_agree_on(saved(ring)));
      QCOMPARE(found.damage.text(), "");
    }
  }

  void a_damaged_length_costs_one_message_and_is_located() {
    for (const std::uint64_t layout : layouts) {
      RingMaker ring(layout);
      for (const char* text : {"whole", "half", "after"}) ring.write(text);
      ring[Offset{8}] = 200;
      const Collector found(saved(ring));
      QVERIFY((found.messages == std::deque<std::string>{"whole", "after"}));
      QVERIFY(found.damage.text().starts_with("a length runs past the tail at offset 7 "));
    }
  }

  void a_file_cut_short_gives_every_message_that_is_whole_in_it() {
    for (int round = 0; round < 400; ++round) {
      const RingMaker ring = ring_of_text(layouts.at(random_() % layouts.size()));
      const std::uint64_t length = 192 + random_() % (4096 - 192);
      std::deque<std::string> whole;
      for (std::size_t i = 0; i < ring.kept.size(); ++i) {
        const std::uint64_t place = number(ring.count_before(i)) % ring.area.size();
        if (ring.header + place + record_size(ring.kept[i].size()) < length)
          whole.push_back(ring.kept[i]);
      }
      const std::string path = RingMaker::save(folder_.filePath("a.ring"),
                                               ring.bytes().left(static_cast<qsizetype>(length)));
      const Collector found(path);
      QVERIFY2(found.messages == whole, qPrintable(QString::number(round)));
      QVERIFY(found.damage.text().starts_with("the file was cut short") && readers_agree_on(path));
    }
  }

  void old_files_are_still_followed_after_reloads() {
    const QString path = folder_.filePath("reloaded.ring");
    std::array rings{RingMaker(192), RingMaker(192), RingMaker(192)};
    Collector found(RingMaker::save(path, rings[0].bytes()));
    for (const int life : {1, 2}) {
      QVERIFY(QFile::rename(path, path + QString::number(life - 1)));
      RingMaker::save(path, rings[0].bytes());
      QVERIFY(found.follow());
    }
    for (const int life : {2, 0, 1, 2}) {
      rings.at(life).write(std::to_string(life));
      RingMaker::save(life == 2 ? path : path + QString::number(life), rings.at(life).bytes());
      QVERIFY(!found.follow());
    }
    QVERIFY((found.messages == std::deque<std::string>{"2", "0", "1", "2"}));
  }

  void following_gives_each_message_once_and_tells_of_a_lap() {
    for (const std::uint64_t layout : layouts) {
      RingMaker ring(layout);
      Collector follower(saved(ring));
      auto snapshot = std::make_unique<haproxy::Snapshot>(haproxy::RingFile(saved(ring)));
      for (int round = 0, number = 0; round < 200; ++round) {
        const bool laps = round % 10 == 9;
        std::deque<std::string> written(laps ? 60 : random_() % 4);
        for (std::string& text : written) ring.write(text = any_message(++number));
        const haproxy::RingFile file(saved(ring));
        follower.messages.clear();
        follower.follow();
        QVERIFY(follower.messages == (laps ? ring.kept : written));
        QCOMPARE(follower.misses, (round + 1) / 10);
        const std::uint64_t end = snapshot->end();
        snapshot = std::make_unique<haproxy::Snapshot>(file, snapshot.get());
        if (!laps) QVERIFY(!snapshot->missed_some() && snapshot->end() == end + written.size());
      }
    }
  }

  void the_summary_says_who_holds_what_back() {
    RingMaker ring(192);
    for (const char* text : {"a", "b", "c"}) ring.write(text);
    ring[ring.head] = 2;
    QCOMPARE(haproxy::Snapshot(haproxy::RingFile(saved(ring))).summary(),
             "HAProxy 3.0 or later: 3 messages in 10 of 3904 bytes. 2 readers at the head, holding "
             "back 3 "
             "messages: whatever does not fit in the 3894 bytes that are free is dropped.");
  }

  void a_file_that_shrinks_is_told_of_once() {
    RingMaker ring(192, 8192);
    ring.write("a");
    Collector follower(saved(ring));
    for (const int length : {5000, 5000, 100}) {
      RingMaker::save(folder_.filePath("a.ring"), ring.bytes().left(length));
      follower.follow();
    }
    QCOMPARE(follower.damage.text(), "the file was cut short: it has 5000 of its 8192 bytes");
    QCOMPARE(follower.messages.size(), 1U);
  }

  void mutated_files_are_read_alike_both_ways_or_refused() {
    for (int round = 0; round < 1500; ++round) {
      RingMaker ring(layouts.at(random_() % layouts.size()));
      for (int i = 0; i < 30; ++i) ring.write(any_message(i));
      QByteArray bytes = ring.bytes();
      for (int i = 0; i < 12; ++i)
        bytes[static_cast<qsizetype>(random_() % (i == 0 ? 136 : 4096))] =
            static_cast<char>(random_());
      QVERIFY2(readers_agree_on(RingMaker::save(folder_.filePath("a.ring"), bytes)),
               qPrintable(QString::number(round)));
    }
  }

  void a_real_haproxy_is_followed_through_wraps_and_a_restart() {
    QUdpSocket socket;
    QVERIFY(socket.bind(QHostAddress::LocalHost));
    const quint16 port = socket.localPort();
    socket.close();
    const QString path = folder_.filePath("live.ring");
    // With several threads HAProxy itself may store datagrams out of order.
    const QString configuration =
        QString(
            "global\n  nbthread 1\n"
            "ring events\n  format raw\n  maxlen 1024\n  size 16384\n  backing-file %1\n"
            "log-forward in\n  dgram-bind 127.0.0.1:%2\n  log ring@events local0\n")
            .arg(path)
            .arg(port);
    const QString configured =
        RingMaker::save(folder_.filePath("haproxy.cfg"), configuration.toUtf8()).c_str();
    std::optional<Collector> follower;
    QProcess haproxy;
    const auto arrives = [&](const QByteArray& text) {
      return eventually([&] {
        if (follower) follower->follow();
        return follower && !follower->messages.empty() &&
               follower->messages.back() == text.toStdString();
      });
    };
    const auto send = [&](const QByteArray& text) {
      socket.writeDatagram(text, QHostAddress::LocalHost, port);
    };
    std::deque<std::string> sent;
    for (int life = 0; life < 2; ++life) {
      haproxy.start("/usr/sbin/haproxy", {"-db", "-f", configured});
      QVERIFY(haproxy.waitForStarted());
      // It listens only after it has made its file.
      QVERIFY(eventually([&] {
        send("hello");
        QFile file(path);
        return QFile::exists(path + ".bak") == (life == 1) && file.open(QIODevice::ReadOnly) &&
               file.readAll().contains("hello");
      }));
      if (!follower) follower.emplace(path.toStdString(), std::chrono::minutes(1));
      for (int i = 0; i < 600; ++i) {
        sent.push_back("message " + std::to_string(sent.size()) + std::string(random_() % 90, '.'));
        send(sent.back().c_str());
        if (i % 20 == 19) QVERIFY(arrives(sent.back().c_str()));
      }
      haproxy.kill();
      QVERIFY(haproxy.waitForFinished());
    }
    QVERIFY(follower && follower->misses == 0);
    std::deque<std::string> got = follower ? follower->messages : std::deque<std::string>();
    std::erase(got, "hello");
    QVERIFY(got == sent);
  }
};

const bool ring_file_test = enrol<RingFileTest>("ring_file_test");

}  // namespace ringside::test

#include "ring_file_test.moc"
