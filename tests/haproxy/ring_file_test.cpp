#include <QProcess>
#include <QTemporaryDir>
#include <QUdpSocket>
#include <random>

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

  void a_write_in_progress_is_left_out_and_damage_is_located() {
    for (const std::uint64_t layout : layouts) {
      RingMaker ring(layout);
      ring.write("whole");
      ring.write("half");
      RingMaker damaged = ring;
      damaged[Offset{8}] = 200;
      const Collector found(saved(damaged));
      QCOMPARE(found.messages.size(), 1U);
      QVERIFY(found.stream.damage().starts_with("the damage begins at offset 8 "));

      ring.locked = true;
      ring.is_old() ? void(ring.tail = Offset{10}) : void(ring[Offset{7}] = 255);
      const Collector caught(saved(ring));
      QCOMPARE(caught.messages.size(), 1U);
      QCOMPARE(caught.stream.damage(), "");
    }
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
        follower.stream.follow(follower.sink);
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

  void a_file_that_shrinks_is_refused_and_not_fatal() {
    RingMaker ring(192, 8192);
    ring.write("a");
    Collector follower(saved(ring));
    RingMaker::save(folder_.filePath("a.ring"), ring.bytes().left(5000));
    QVERIFY_THROWS_EXCEPTION(scenario::BadInput, follower.stream.drain(follower.sink));
    QVERIFY(!follower.stream.follow(follower.sink));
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
        if (follower) follower->stream.follow(follower->sink);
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
      if (!follower) follower.emplace(path.toStdString());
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
