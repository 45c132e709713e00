#pragma once

#include <QWidget>
#include <vector>

#include "model/frame.hpp"
#include "ui/document.hpp"
#include "ui/panels/card.hpp"

namespace ringside::ui {

/// A button for each trouble that the structure declares.
class TroubleBar final : public QWidget {
  Q_OBJECT

 public:
  explicit TroubleBar(Document& document);
  void press(std::size_t index) { buttons_.at(index)->click(); }
  void show_frame(const core::Frame& frame);

 Q_SIGNALS:
  /// For a trouble that acts on threads. One that sets a parameter goes through the document.
  void toggled(std::size_t index);

 private:
  void rebuild();
  void make(std::size_t index);

  Document& document_;
  const core::Structure* built_for_ = nullptr;
  QHBoxLayout* row_;
  std::vector<QPushButton*> buttons_;
};

}  // namespace ringside::ui
