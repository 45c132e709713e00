/// Explore, on the parts of the library that no script can call.

#include <ringside/notify/queue.hpp>
#include <ringside/ring/ring.hpp>
#include <ringside/window/window.hpp>

#include "engine/observed/observed.hpp"
#include "engine/search/search.hpp"
#include "structures/notify/notify_digests.hpp"
#include "structures/window/log_value.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using core::Announcement;
using core::LogValue;
using engine::Observed;

inline void require(bool promise, const char* what) {
  if (!promise) engine::fail({"broken"}, {}, "{}", what);
}

template <class Error, class Action>
bool throws(Action action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// Runs `Shared`'s first() and second() on a thread each, and then its is_right().
template <class Shared>
class Pair final : public engine::Subject {
 public:
#if defined(__SANITIZE_ADDRESS__)
  // Nothing here helps states to merge, so with stale loads the sanitizer would take many minutes.
  [[nodiscard]] const engine::Rules& rules() const override {
    static const engine::Rules sequential{engine::MemoryModel::sc};
    return sequential;
  }
#endif
  engine::Actor* setup() override { return nullptr; }
  const std::vector<Thread>& threads() override { return threads_; }
  engine::Verdict check_always() override { return {}; }
  engine::Verdict check_end() override {
    return shared_.is_right() ? engine::Verdict()
                              : engine::Violation{{"broken"}, "the end is wrong"};
  }
  engine::Violation deadlock(const std::vector<engine::ThreadReport>& /*reports*/) override {
    return {{"deadlock"}, "deadlock"};
  }
  engine::Violation data_race(const engine::Race& /*race*/) override { return {{"race"}, "race"}; }

 private:
  struct Once final : engine::Actor {
    explicit Once(std::function<void()> action) : job(std::move(action)) {}
    Outcome work(const std::stop_token& /*stop*/) override {
      job();
      return Outcome::finished;
    }
    void leave() override {}
    std::function<void()> job;
  };

  Shared shared_;
  Once first_{[this] { shared_.first(); }};
  Once second_{[this] { shared_.second(); }};
  std::vector<Thread> threads_{{engine::ThreadId{3}, &first_}, {engine::ThreadId{4}, &second_}};
};

/// What is wrong, or nothing.
template <class Shared>
QString fault_in() {
  QString fault;
  const auto look = [&](const engine::Execution& execution, const engine::ScheduleSource&) {
    if (const auto verdict = execution.verdict()) fault = verdict->message.c_str();
    return fault.isEmpty();
  };
  const auto end =
      engine::search([] { return std::make_unique<Pair<Shared>>(); }, {.on_run = look});
  return fault.isEmpty() && (!end.exhausted || end.executions < 2) ? "nothing raced" : fault;
}

/// The ring is large enough to prefetch, and the lengths take three bytes.
struct ThrowingVisitor {
  const std::string message = std::string(15'000, 'm');
  Ring<Observed> ring{32'768};
  Ring<Observed>::Reader reader = ring.attach(From::oldest()).reader;
  std::uint64_t visited = 0;

  void first() {
    for (int i = 0; i < 3; ++i) ring.write(message);
  }
  void second() {
    const auto only_one = [this](const Record& record) {
      if (visited == 1) throw std::range_error("no");
      require(record.text() == message, "a message is torn");
      ++visited;
    };
    throws<std::range_error>([&] { reader.read(only_one); });
  }
  bool is_right() {
    return visited + reader.read([](const Record&) {}) == ring.totals().written;
  }
};

struct ThrowingRules {
  static bool can_overwrite(const LogValue& /*old*/, const LogValue& /*fresh*/) {
    throw std::range_error("no");
  }
  static bool can_slide(EntryId /*id*/, const LogValue& /*value*/) { return true; }
  static void release(LogValue& /*value*/) {}
};

template <template <class...> class Scheme>
struct ThrowingOverwrite {
  Scheme<LogValue, ThrowingRules, Observed> window{{2, 2}};
  const SetResult prepared = window.set_common(EntryId{0}, {});

  void first() {
    window.move_forward();
    window.set(EntryId{2}, {EntryId{2}});
  }
  void second() {
    bool accepted = false;
    throws<std::range_error>([&] { accepted = window.set(EntryId{0}, {}) == SetResult::accepted; });
    require(!accepted, "an overwrite that threw was accepted");
    const EntryId end = window.end();
    require(end == EntryId{1} || end == EntryId{3}, "end is not one past an id that was set");
    auto held = window.get(EntryId{0});
    held = window.get(EntryId{1});
  }
  bool is_right() { return window.end() == EntryId{3} && window.get(EntryId{2}); }
};

template <template <class...> class Scheme>
struct ImpatientMovers {
  Scheme<LogValue, ThrowingRules, Observed> window{{2, 2}};
  const SetResult prepared = window.set(EntryId{0}, {});

  void first() { window.try_move_forward(); }
  void second() { window.try_move_forward(); }
  bool is_right() { return window.start() == EntryId{1}; }
};

struct CommitRules {
  static bool can_overwrite(const LogValue& old, const LogValue& /*fresh*/) { return old.pending; }
  static bool can_slide(EntryId /*id*/, const LogValue& value) { return !value.pending; }
  static void release(LogValue& /*value*/) {}
};

template <bool Overwrites>
struct MoversThatSet {
  MoversThatSet() {
    if (Overwrites) window.set(EntryId{1}, {.pending = true});
  }
  void first() {
    window.set(EntryId{0}, {});
    window.move_forward();
  }
  void second() {
    window.set(EntryId{1}, {});
    window.move_forward();
  }
  bool is_right() { return window.start() == EntryId{2}; }

  WindowScheme2<LogValue, CommitRules, Observed> window{{2, 2}};
};

struct TasksAndErrors final : core::NumberedListener {
  using Queue = NotifyQueue<Announcement, Observed>;

  TasksAndErrors() : NumberedListener(0) { queue.add_listener(*this); }
  void on_event(const Announcement& /*event*/) override {
    runs.write() += 1;
    throw std::range_error("no");
  }

  void first() {
    const Queue::ModuleLock lock(queue);
    queue.post([this] { runs.write() += 10; });
  }
  void second() {
    const auto fails = []() -> Announcement { throw std::domain_error("no"); };
    require(throws<std::domain_error>([&] { queue.change(Strategy::exit, fails); }), "it was lost");
    require(queue.change(Strategy::wait, [] { return Announcement{}; }) == ChangeResult::made,
            "a change that threw kept its room");
    require(queue.totals().delivered > 0, "wait returned early");
  }
  [[nodiscard]] bool is_right() const { return runs.read() == 111; }

  Observed::Plain<int> runs{{"runs"}};
  Queue queue{{.capacity = 2, .on_error = [this](const auto&) { runs.write() += 100; }}};
};

class UnscriptedTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_record_whose_visitor_throws_is_read_next() { QCOMPARE(fault_in<ThrowingVisitor>(), ""); }

  void an_overwrite_that_throws_leaves_the_entry_free() {
    QCOMPARE(fault_in<ThrowingOverwrite<WindowScheme1>>(), "");
    QCOMPARE(fault_in<ThrowingOverwrite<WindowScheme2>>(), "");
    QCOMPARE(fault_in<ThrowingOverwrite<WindowScheme3>>(), "");
  }

  void two_movers_that_do_not_wait_do_not_both_give_up() {
    QCOMPARE(fault_in<ImpatientMovers<WindowScheme1>>(), "");
    QCOMPARE(fault_in<ImpatientMovers<WindowScheme2>>(), "");
    QCOMPARE(fault_in<ImpatientMovers<WindowScheme3>>(), "");
  }

  void of_two_threads_that_set_and_then_move_one_sees_both_entries() {
    QCOMPARE(fault_in<MoversThatSet<false>>(), "");
    QCOMPARE(fault_in<MoversThatSet<true>>(), "");
  }

  void tasks_and_errors_each_run_once() { QCOMPARE(fault_in<TasksAndErrors>(), ""); }
};

const bool unscripted_test = enrol<UnscriptedTest>("unscripted_test");

}  // namespace ringside::test

#include "unscripted_test.moc"
