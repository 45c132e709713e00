/// The ring, when a visitor calls back in, is cancelled or destroys what it is reading.

#include <ringside/ring/ring.hpp>

#include "tests/library/unruly.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

class UnrulyRingTest : public QObject {
  Q_OBJECT

  using Texts = std::vector<std::string>;

  static Ring<>::Reader reader_of_three(Ring<>& ring) {
    auto reader = ring.attach(From::newest()).reader;
    for (const char* text : {"a", "b", "c"}) ring.write(text);
    return reader;
  }
  static Texts rest_of(Ring<>::Reader& reader) {
    Texts texts;
    reader.read([&](const Record& record) { texts.push_back(record.text()); });
    return texts;
  }
  static bool has_no_barrier(Ring<>& ring) {
    return ring.write(std::string(ring.capacity() - 3, 'x')) == WriteResult::written;
  }

 private Q_SLOTS:
  void a_call_that_would_wait_for_its_own_read_says_so() {
    for (const Guard guard : {Guard::cas, Guard::rwlock}) {
      Ring ring(64, guard);
      auto reader = reader_of_three(ring);
      auto idle = ring.attach(From::newest()).reader;
      const bool locks = guard == Guard::rwlock;
      const auto call_in = [&](const Record&) {
        QCOMPARE(ring.write("d"),
                 locks ? WriteResult::would_wait_for_itself : WriteResult::written);
        QCOMPARE(idle.wait(), locks ? WaitResult::would_wait_for_itself : WaitResult::ready);
        QCOMPARE(ring.resize(128), ResizeResult::would_wait_for_itself);
        QCOMPARE(rest_of(reader), Texts{});
        QVERIFY(ring.attach(From::oldest()).reader.attached());
      };
      QCOMPARE(reader.read(call_in, 1), 1U);
      QCOMPARE(ring.resize(128), ResizeResult::resized);
      QCOMPARE(rest_of(reader), (locks ? Texts{"b", "c"} : Texts{"b", "c", "d"}));
    }
  }

  void of_two_visitors_that_write_to_each_others_ring_one_gives_way() {
    Ring left(64, Guard::rwlock);
    Ring right(64, Guard::rwlock);
    std::latch both_inside(2);
    std::atomic<int> written = 0;
    const auto forward = [&](Ring<>& from, Ring<>& to) {
      const auto pass_on = [&](const Record& record) {
        both_inside.arrive_and_wait();
        written += to.write(record.text()) == WriteResult::written;
      };
      reader_of_three(from).read(pass_on, 1);
    };
    on_threads([&] { forward(left, right); }, [&] { forward(right, left); });
    QCOMPARE(written.load(), 1);
  }

  void a_visitor_may_detach_move_or_destroy_its_reader() {
    Ring ring(64);
    auto reader = reader_of_three(ring);
    QCOMPARE(reader.read([&](const Record&) { reader.detach(); }), 1U);
    auto resumed = ring.attach(From::saved(reader.position())).reader;
    QCOMPARE(resumed.read([&](const Record&) { reader = std::move(resumed); }, 1), 1U);
    QCOMPARE(rest_of(reader), Texts{"c"});
    reader.detach();
    auto owned = std::make_unique<Ring<>::Reader>(reader_of_three(ring));
    QCOMPARE(owned->read([&](const Record&) { owned.reset(); }), 1U);
    QVERIFY(has_no_barrier(ring));
  }

  void a_visitor_may_destroy_the_ring() {
    auto ring = std::make_unique<Ring<>>(64);
    auto reader = reader_of_three(*ring);
    Texts texts;
    reader.read([&](const Record& record) {
      ring.reset();
      texts.push_back(record.text());
    });
    QVERIFY(texts == Texts{"a"} && !reader.attached());
  }

  void a_record_whose_visit_is_cancelled_is_the_next_to_be_read() {
    Ring ring(64, Guard::rwlock);
    auto reader = reader_of_three(ring);
    on_threads([&] {
      reader.read([](const Record& record) {
        if (record.text() == "b") be_cancelled();
      });
    });
    QCOMPARE(rest_of(reader), (Texts{"b", "c"}));
    QVERIFY(has_no_barrier(ring));
  }

  void a_wait_with_no_deadline_sleeps() {
    native::Parking parking;
    std::atomic<int> looks = 0;
    const std::jthread sleeper([&](const std::stop_token& stop) {
      parking.sleep({}, [&] { return ++looks < 0; }, no_deadline, stop);
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    QVERIFY(looks < 20);
  }

  void a_wait_for_a_lock_is_no_cancellation_point() {
    bool waited_it_out = false;
    on_threads([&] {
      pthread_cancel(pthread_self());
      int looks = 0;
      back_off_until([&] { return ++looks > 50; }, Backoff::For::lock);
      waited_it_out = true;
      pthread_testcancel();
    });
    QVERIFY(waited_it_out);
  }
};

const bool unruly_ring_test = enrol<UnrulyRingTest>("unruly_ring_test");

}  // namespace ringside::test

#include "unruly_ring_test.moc"
