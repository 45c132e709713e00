#include "modes/job/job.hpp"

#include <future>

#include "engine/live/start_thread.hpp"

namespace ringside::core {

void Job::Progress::report_and_wait(Task task) const {
  const auto shown = std::make_shared<std::promise<void>>();
  const std::future<void> wait = shown->get_future();
  report([shown, task = std::move(task), again = report] {
    task();
    again([shown] { shown->set_value(); });  // behind whatever the task has queued
  });
  wait.wait_for(std::chrono::milliseconds(100));
}

void Job::abandon() {
  *is_wanted_ = false;
  cancel();
}

void Job::launch(std::function<Task(const Progress&)> work,
                 const std::function<void(const std::string&)>& fail) {
  abandon();
  const auto is_wanted = is_wanted_ = std::make_shared<bool>(true);
  const Post report = [is_wanted, post = post_](Task task) {
    post([is_wanted, task = std::move(task)] {
      if (*is_wanted) task();
    });
  };
  auto body = [=, work = std::move(work),
               earlier = std::move(thread_)](const std::stop_token& stop) mutable {
    earlier = {};  // Waiting for it here spares the home thread.
    Task end;
    try {
      end = work({stop, report});
    } catch (const std::bad_alloc&) {
      end = std::bind_front(fail, "there is not enough memory for this scenario");
    } catch (const std::exception& error) {
      end = std::bind_front(fail, std::string(error.what()));
    }
    report([is_wanted, end] {
      *is_wanted = false;
      end();
    });
  };
  try {
    thread_ = engine::start_thread(std::move(body));
  } catch (const engine::NoThread& error) {
    abandon();
    fail(error.what());
  }
}

}  // namespace ringside::core
