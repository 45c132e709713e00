#pragma once

#include <QTextEdit>
#include <source_location>
#include <string>
#include <vector>

#include "model/frame.hpp"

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
  CodePane();

  /// Turns to the file and line of `focus`.
  void show_threads(const std::vector<core::ThreadView>& threads,
                    const std::source_location& focus);
  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paint_gutter();
  void centre_on_focus();

  QWidget* gutter_;
  std::string file_;
  std::vector<core::ThreadView> here_;
};

}  // namespace ringside::ui
