#pragma once

#include <QAbstractListModel>
#include <QListView>
#include <cstdint>
#include <vector>

#include "model/frame.hpp"

namespace ringside::ui {

/// Each thread, what it is doing or waiting for, and one button.
class ThreadList final : public QListView {
  Q_OBJECT

 public:
  enum class Button : std::uint8_t { freeze, step };

  explicit ThreadList(Button kind);

  void show_threads(const std::vector<core::ThreadView>& threads);
  [[nodiscard]] const core::ThreadView* selected() const;
  [[nodiscard]] QRect button_area(int row) const;
  /// The arrow beside it, which is there when the step could go another way.
  [[nodiscard]] QRect arrow_area(int row) const;
  /// Whether a thread's status says what else its step could do.
  void tell_of_older_stores(bool tell);

 Q_SIGNALS:
  /// By a click on its button, or by Enter.
  void pressed_for(int row);
  void wants_ways(int row);
  void selection_moved();

 private:
  class Model;
  class Delegate;

  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  Model* model_;
};

}  // namespace ringside::ui
