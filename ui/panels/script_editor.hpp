#pragma once

#include <QLineEdit>
#include <QWidget>
#include <vector>

#include "model/bad_input.hpp"
#include "ui/document.hpp"
#include "ui/panels/card.hpp"

namespace ringside::ui {

/// The setup, each thread's name and script, and each listener's script, as lines to edit.
/// An error shows under its line, and the document keeps what it had.
class ScriptEditor final : public QWidget {
 public:
  explicit ScriptEditor(Document& document);

 private:
  struct Line {
    QLineEdit* name;
    QLineEdit* script;
    QLabel* error;
  };

  void showEvent(QShowEvent* event) override;

  void rebuild();
  void show_draft(const Document::Draft& draft);
  void show_error(const core::BadInput& error, std::size_t otherwise);
  [[nodiscard]] std::vector<QLineEdit*> fields() const;
  [[nodiscard]] QStringList texts() const;
  void add_line(const QString& name, const core::Script& script, std::optional<std::size_t> thread);
  void add_thread();
  void remove_thread(std::size_t thread);
  /// `edited` is the line to blame for an error that names none.
  void apply(std::size_t edited, const std::function<void(core::Scenario&)>& further = {});
  [[nodiscard]] core::Scenario read_lines() const;

  Document& document_;
  core::Scenario shown_;
  QVBoxLayout* column_;
  std::vector<Line> lines_;  // the setup, the threads, the listeners
  bool applying_ = false;
};

}  // namespace ringside::ui
