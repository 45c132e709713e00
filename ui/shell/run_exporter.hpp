#pragma once

#include <thread>

#include "scenario/scenario.hpp"
#include "ui/panels/banner.hpp"

namespace ringside::ui {

/// Saves a whole run in the background, and tells of it in a banner.
class RunExporter final : public QObject {
 public:
  explicit RunExporter(Banner& notice) : notice_(notice) {}

  /// Cancels any export that is under way.
  void start(const scenario::Scenario& run, const QString& path);

 private:
  void tell(Banner::Kind kind, const QString& text);

  Banner& notice_;
  std::jthread thread_;
};

}  // namespace ringside::ui
