#include <rapidcheck.h>

#include <deque>
#include <ringside/ring/ring.hpp>

#include "tests/support/test.hpp"

namespace ringside::test {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

Texts read_all(Ring<>::Reader& reader) {
  Texts texts;
  reader.read([&](const Record& record) { texts.push_back(record.text()); });
  return texts;
}

QByteArray encoded(std::uint64_t value) {
  QByteArray bytes;
  varint::encode(value, [&](std::uint8_t byte) { bytes.append(static_cast<char>(byte)); });
  return bytes;
}

/// What a ring promises, as a list. It deletes the least that makes room.
struct RingModel {
  struct Message {
    std::uint64_t at;
    std::string text;
  };

  bool make_room(std::uint64_t bytes, std::uint64_t within,
                 const std::vector<std::uint64_t>& readers) {
    std::size_t deleted = 0;
    const auto head_after = [&] { return deleted < messages.size() ? messages[deleted].at : tail; };
    for (; tail + 1 + bytes - head_after() > within; ++deleted) {
      if (std::ranges::count(readers, head_after()) > 0) return false;
    }
    messages.erase(messages.begin(), messages.begin() + static_cast<std::ptrdiff_t>(deleted));
    return true;
  }

  WriteResult write(const std::string& text, const std::vector<std::uint64_t>& readers) {
    const std::uint64_t size = text.size() + (text.size() < 240 ? 2 : 3);
    if (size + 1 > capacity) return WriteResult::too_large;
    if (!make_room(size, capacity, readers)) return WriteResult::dropped;
    messages.push_back({tail, text});
    tail += size;
    return WriteResult::written;
  }

  [[nodiscard]] std::uint64_t head() const { return messages.empty() ? tail : messages.front().at; }
  [[nodiscard]] Texts since(std::uint64_t position) const {
    Texts texts;
    for (const Message& message : messages) {
      if (message.at >= position) texts.push_back(message.text);
    }
    return texts;
  }

  std::uint64_t capacity;
  std::uint64_t tail = 0;
  std::deque<Message> messages{};
};

void compare_ring_with_model(Guard guard, std::size_t largest) {
  const auto pick = [](std::size_t from, std::size_t to) {
    return *rc::gen::resize(100, rc::gen::inRange(from, to + 1));
  };
  RingModel model{pick(3, largest)};
  Ring ring(model.capacity, guard);
  std::array<Ring<>::Reader, 3> readers;
  for (std::size_t step = pick(0, 150); step > 0; --step) {
    std::vector<std::uint64_t> standing;
    for (const auto& each : readers) {
      if (each.attached()) standing.push_back(number(each.position()));
    }
    auto& reader = readers.at(pick(0, 2));
    const std::uint64_t position = number(reader.position());
    const std::size_t choice = pick(0, 9);
    if (choice < 5) {
      const std::string text(pick(0, largest / 2), static_cast<char>(step));
      RC_ASSERT(ring.write(text) == model.write(text, standing));
    } else if (choice == 5) {
      const std::size_t capacity = pick(3, largest);
      const bool fits = model.make_room(0, capacity, standing);
      if (fits) model.capacity = capacity;
      RC_ASSERT((ring.resize(capacity) == ResizeResult::resized) == fits);
    } else if (!reader.attached()) {
      auto attachment = ring.attach(From::saved(Offset{position}));
      RC_ASSERT(attachment.missed == std::max(position, model.head()) - position);
      reader = std::move(attachment.reader);
    } else if (choice == 6) {
      reader.detach();
    } else {
      RC_ASSERT(read_all(reader) == model.since(position));
    }
  }
}

class RingTest : public QObject {
  Q_OBJECT

  static Guard guard() {
    QFETCH_GLOBAL(bool, cas);
    return cas ? Guard::cas : Guard::rwlock;
  }

 private Q_SLOTS:
  void initTestCase_data() {
    QTest::addColumn<bool>("cas");
    QTest::newRow("rwlock") << false;
    QTest::newRow("cas") << true;
  }

  void lengths_are_encoded_as_haproxy_does() {
    const std::map<std::uint64_t, QByteArray> known{
        {0, "00"},      {239, "ef"},      {240, "f000"},      {300, "fc03"},
        {2287, "ff7f"}, {2288, "f08000"}, {264431, "ffff7f"}, {264432, "f0808000"}};
    for (const auto& [value, hex] : known) {
      QCOMPARE(encoded(value).toHex(), hex);
    }
  }

  void a_length_decodes_only_when_whole() {
    QVERIFY(rc::check([](std::uint64_t value) {
      const QByteArray bytes = encoded(value);
      const auto byte_at = [&](std::size_t i) {
        return static_cast<std::uint8_t>(bytes[static_cast<qsizetype>(i)]);
      };
      const std::size_t size = varint::size_of(value);
      RC_ASSERT(varint::decode(byte_at, size).value_or(varint::Decoded{~value, 0}).value == value);
      RC_ASSERT(!varint::decode(byte_at, size - 1));
    }));
    QVERIFY(!varint::decode([](std::size_t) { return 0xFFU; }, 100));
  }

  void it_behaves_as_a_list_would() {
    // Below 64 bytes the cas guard too frees no more than it needs.
    QVERIFY(rc::check([] { compare_ring_with_model(guard(), 63); }));
    if (guard() == Guard::rwlock)
      QVERIFY(rc::check([] { compare_ring_with_model(Guard::rwlock, 900); }));
  }

  void it_frees_at_most_a_sixty_fourth_more_than_it_needs() {
    constexpr std::size_t capacity = 6400;
    Ring ring(capacity, guard());
    for (int i = 0; i < 3000; ++i) {
      ring.write("12345678");
      const std::uint64_t used = ring.attach(From::newest()).reader.position() -
                                 ring.attach(From::oldest()).reader.position() + 1;
      if (i > 640) QVERIFY(used + (guard() == Guard::cas ? capacity / 64 : 9) >= capacity);
    }
  }

  void a_barrier_drops_the_message_and_deletes_nothing() {
    Ring ring(16, guard());
    ring.write("ab");
    auto reader = ring.attach(From::newest()).reader;
    ring.write("cdefgh");
    QCOMPARE(ring.write("0123456789"), WriteResult::dropped);
    QCOMPARE(ring.write("01234567890123"), WriteResult::too_large);
    auto late = ring.attach(From::oldest()).reader;
    QCOMPARE(read_all(late), (Texts{"ab", "cdefgh"}));
    QCOMPARE(read_all(reader), Texts{"cdefgh"});
    QCOMPARE(ring.write("0123456789"), WriteResult::written);
    QCOMPARE(ring.totals().written, 3U);
    QCOMPARE(ring.totals().dropped, 1U);
    QCOMPARE(ring.totals().too_large, 1U);
  }

  void a_payload_may_be_empty_or_in_pieces() {
    Ring ring(32, guard());
    auto reader = ring.attach(From::oldest()).reader;
    const auto bytes = [](std::string_view text) { return std::as_bytes(std::span(text)); };
    ring.write("");
    ring.write({bytes("one"), bytes(""), bytes("two")});
    QCOMPARE(read_all(reader), (Texts{"", "onetwo"}));
  }

  void a_saved_offset_must_be_a_reader_count() {
    Ring ring(32, guard());
    ring.write(std::string(4, '\0'));
    QCOMPARE(ring.attach(From::saved(Offset{0})).result, AttachResult::attached);
    QCOMPARE(ring.attach(From::saved(Offset{3})).result, AttachResult::not_a_position);
    QCOMPARE(ring.attach(From::saved(Offset{6})).result, AttachResult::attached);
    QCOMPARE(ring.attach(From::saved(Offset{7})).result, AttachResult::not_a_position);
  }

  void the_256th_reader_is_refused_and_255_stay_a_barrier() {
    Ring ring(8, guard());
    std::vector<Ring<>::Reader> readers(255);
    for (auto& reader : readers) reader = ring.attach(From::oldest()).reader;
    QCOMPARE(ring.attach(From::oldest()).result, AttachResult::too_many_readers);
    QCOMPARE(read_all(readers[0]), Texts{});
    ring.write("abcde");
    QCOMPARE(ring.write("x"), WriteResult::dropped);
    readers.pop_back();
    QCOMPARE(ring.attach(From::oldest()).result, AttachResult::attached);
    readers.clear();
    QCOMPARE(ring.write("x"), WriteResult::written);
  }

  void a_batch_stops_at_its_limit_or_at_a_throw() {
    Ring ring(64, guard());
    auto reader = ring.attach(From::oldest()).reader;
    for (const char* text : {"a", "b", "c", "d"}) ring.write(text);
    QCOMPARE(reader.read([](const Record&) {}, 1), 1U);
    const auto fussy = [](const Record& record) {
      if (record.text() == "c") throw std::runtime_error("no");
    };
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, reader.read(fussy));
    QCOMPARE(read_all(reader), (Texts{"c", "d"}));
  }

  void a_wait_ends_with_a_message_a_time_out_or_a_stop() {
    Ring ring(64, guard());
    auto reader = ring.attach(From::oldest()).reader;
    QCOMPARE(reader.wait_for(1ms), WaitResult::timed_out);
    std::stop_source stop;
    const std::jthread stopper([&] { stop.request_stop(); });
    QCOMPARE(reader.wait(stop.get_token()), WaitResult::stopped);
    const std::jthread writer([&] { ring.write("news"); });
    QCOMPARE(reader.wait_for(std::chrono::hours::max()), WaitResult::ready);
  }

  void misuse_is_an_exception() {
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Ring<>(2, guard()));
    Ring<>::Reader detached;
    QVERIFY_THROWS_EXCEPTION(std::logic_error, read_all(detached));
  }

  void real_threads_get_every_message_once_through_resizes_and_resumes() {
    constexpr int messages = 20'000;
    Ring ring(200, guard());
    std::atomic<int> faults = 0;
    std::vector<std::jthread> threads;
    for (int i = 0; i < 3; ++i) {
      threads.emplace_back([&, reader = ring.attach(From::oldest()).reader]() mutable {
        for (int next = 0; next < messages && reader.wait() == WaitResult::ready;) {
          reader.read([&](const Record& record) {
            faults += record.text() == std::to_string(next++) ? 0 : 1;
          });
          // The new handle stands there before the old one lets go.
          if (next % 7 == 0) reader = ring.attach(From::saved(reader.position())).reader;
        }
      });
    }
    for (int i = 0; i < messages; ++i) {
      while (ring.write(std::to_string(i)) != WriteResult::written) std::this_thread::yield();
      if (i % 500 == 0) ring.resize(static_cast<std::size_t>(100 + i % 1700));
    }
    threads.clear();
    QCOMPARE(faults.load(), 0);
  }
};

const bool ring_test = enrol<RingTest>("ring_test");

}  // namespace ringside::test

#include "ring_test.moc"
