#pragma once

#include <QWidget>

#include "ui/document.hpp"
#include "ui/panels/card.hpp"
#include "ui/panels/code_pane.hpp"

namespace ringside::ui {

/// A flaw's wrong step beside the library's right one, and the switch between them.
/// It goes on showing a flaw after that is switched off.
class FlawPanel final : public QWidget {
 public:
  FlawPanel(Document& document, Qt::Orientation orientation);

 private:
  void refresh(Document::Change change);

  Document& document_;
  const core::Flaw* flaw_ = nullptr;
  QLabel* summary_ = wrapping_label();
  QPushButton* switch_ = button("Switch the flaw on");
  QLabel* wrong_title_ = plain_label({}, "error");
  QLabel* right_title_ = plain_label({}, "muted");
  CodeText* wrong_ = new CodeText("The wrong step");
  CodeText* right_ = new CodeText("The right step");
  QWidget* steps_ = new QWidget;
};

}  // namespace ringside::ui
