#pragma once

#include <QTextEdit>
#include <source_location>
#include <string>
#include <vector>

#include "files/knobs.hpp"
#include "model/frame.hpp"
#include "ui/document.hpp"

class QSyntaxHighlighter;

namespace ringside::ui {

/// C++ that can be read and not edited.
class CodeText : public QTextEdit {
 public:
  explicit CodeText(const QString& name);

  /// A line that is too long goes on below, further in, so that the code keeps its shape.
  void set_code(const QString& code);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QSyntaxHighlighter* highlighter_;
};

/// The real source, with a badge on the line that each thread will run next.
class CodePane final : public CodeText {
 public:
  /// With a document, each memory order is a menu, and reads as the document has it.
  explicit CodePane(Document* document = nullptr);

  /// Turns to the file and line of `focus`.
  void show_threads(const std::vector<core::ThreadView>& threads,
                    const std::source_location& focus);
  [[nodiscard]] const std::string& file() const { return file_; }
  /// In the viewport. Empty unless the knob is in the file on view.
  [[nodiscard]] QRect area_of(const core::Knob& knob) const;

 private:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void show_file(const std::string& file);
  [[nodiscard]] QTextCursor selection_of(const core::Knob& knob) const;
  [[nodiscard]] QString text_of(const core::Knob& knob) const;
  [[nodiscard]] const core::Knob* knob_at(QPoint point) const;
  void paint_gutter();
  void centre_on_focus();

  Document* scenario_;
  QWidget* gutter_;
  std::string file_;
  engine::Rules rules_;  // as the text has them
  std::vector<const core::Knob*> knobs_;
  std::vector<core::ThreadView> here_;
};

}  // namespace ringside::ui
