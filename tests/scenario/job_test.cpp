#include "modes/job/job.hpp"

#include <latch>
#include <ringside/notify/queue.hpp>

#include "tests/support/test.hpp"

namespace ringside::test {

using core::Job;

class JobTest : public QObject {
  Q_OBJECT

  /// A home thread's event loop, and a job that reports to it.
  struct Home {
    [[nodiscard]] bool runs_out() {
      return eventually([this] { return tasks.poll(), !job.is_running(); });
    }
    auto noting() {
      return
          [this](const Job::Result<std::string>& end) { news.push_back(end ? *end : end.error()); };
    }

    std::vector<std::string> news;
    NotifyQueue<int> tasks;
    Job job{[this](Job::Task task) { tasks.post(std::move(task)); }};
  };
  using News = std::vector<std::string>;

 private Q_SLOTS:
  void progress_and_then_the_result_arrive_at_home() {
    Home home;
    const auto work = [&](const Job::Progress& job) {
      job.report([&] { home.news.emplace_back("half"); });
      return std::string("whole");
    };
    home.job.start(work, home.noting());
    QVERIFY(home.job.is_running() && home.news.empty());
    QVERIFY(home.runs_out());
    QCOMPARE(home.news, (News{"half", "whole"}));
  }

  void what_the_work_throws_is_its_result() {
    Home home;
    home.job.start([](const auto&) -> std::string { throw std::range_error("no"); }, home.noting());
    QVERIFY(home.runs_out());
    QCOMPARE(home.news, News{"no"});
  }

  void cancelled_work_still_gives_what_it_has() {
    Home home;
    const auto work = [](const Job::Progress& job) {
      return std::string(eventually([&] { return job.stop.stop_requested(); }) ? "part" : "whole");
    };
    home.job.start(work, home.noting());
    home.job.cancel();
    QVERIFY(home.runs_out());
    QCOMPARE(home.news, News{"part"});
  }

  void new_work_does_not_wait_for_the_old_and_hears_no_more_of_it() {
    std::latch may_end(1);
    Home home;
    const auto stuck = [&](const Job::Progress& job) {
      job.report([&] { home.news.emplace_back("stale"); });
      may_end.wait();
      return std::string("old");
    };
    home.job.start(stuck, home.noting());
    home.job.start([](const auto&) { return std::string("new"); }, home.noting());
    may_end.count_down();
    QVERIFY(home.runs_out());
    QCOMPARE(home.news, News{"new"});
  }
};

const bool job_test = enrol<JobTest>("job_test");

}  // namespace ringside::test

#include "job_test.moc"
