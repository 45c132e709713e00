#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

namespace ringside::core {

/// Slow work on a thread of its own, for a home thread that is never kept waiting. All of this is
/// called on the home thread, and that is where progress and results arrive.
class Job {
 public:
  using Task = std::function<void()>;
  /// Has the home thread run a task soon. Any thread may call it.
  using Post = std::function<void(Task)>;
  /// A value, or why there is none.
  template <class Value>
  using Result = std::expected<Value, std::string>;

  /// What the work has to hand.
  struct Progress {
    std::stop_token stop;
    Post report;  ///< Its tasks are dropped once the work is abandoned.

    /// For work that is timed, and so must not run beside the drawing of its report.
    void report_and_wait(Task task) const;
  };

  explicit Job(Post post) : post_(std::move(post)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Waits for the work to stop.
  ~Job() { abandon(); }

  /// Abandons the present work. `done` gets what `work(progress)` returns or throws, or at once
  /// that no thread could be started.
  template <class Work, class Done>
  void start(const Work& work, Done done) {
    using Outcome = Result<std::invoke_result_t<Work&, const Progress&>>;
    launch(
        [work = work, done](const Progress& progress) mutable -> Task {
          return [done, outcome = Outcome(work(progress))] { done(outcome); };
        },
        [done](const std::string& cause) { done(Outcome(std::unexpect, cause)); });
  }

  /// Asks the work to stop. What it has by then still arrives.
  void cancel() { thread_.request_stop(); }
  /// The same, but nothing more arrives.
  void abandon();
  [[nodiscard]] bool is_running() const { return *is_wanted_; }

 private:
  void launch(std::function<Task(const Progress&)> work,
              const std::function<void(const std::string&)>& fail);

  Post post_;
  std::shared_ptr<bool> is_wanted_ = std::make_shared<bool>(false);
  std::jthread thread_;
};

}  // namespace ringside::core
