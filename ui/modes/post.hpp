#pragma once

#include <QObject>

#include "modes/job/job.hpp"

namespace ringside::ui {

/// For a job whose home is the thread of `receiver`, which must outlive it.
[[nodiscard]] inline core::Job::Post post_to(QObject* receiver) {
  return [receiver](core::Job::Task task) {
    QMetaObject::invokeMethod(receiver, std::move(task), Qt::QueuedConnection);
  };
}

}  // namespace ringside::ui
