#pragma once

#include "modes/step/step_run.hpp"
#include "ui/document.hpp"
#include "ui/panels/memory_panel.hpp"

namespace ringside::ui {

/// The picture of memory in Step, under a menu of the orders that the run has met.
class MemoryCard final : public Card {
 public:
  explicit MemoryCard(Document& document);

  /// The run must last until the next call.
  void show_run(const core::StepRun& run, FramePointer frame);

 private:
  void offer_orders();

  Document& document_;
  MemoryPanel* panel_ = new MemoryPanel;
  QPushButton* orders_ = button("Orders", "Change the memory order of an operation in this run");
  const core::StepRun* run_ = nullptr;
};

}  // namespace ringside::ui
