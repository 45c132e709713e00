#pragma once

#include <QMainWindow>
#include <QSettings>
#include <QStackedWidget>
#include <functional>
#include <optional>

#include "ui/document.hpp"
#include "ui/lessons/guide.hpp"
#include "ui/modes/mode.hpp"
#include "ui/shell/run_exporter.hpp"
#include "ui/shell/top_bar.hpp"

namespace ringside::ui {

class StepMode;

/// The top bar, and under it whichever mode is on view.
class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  /// With no scenario given, it opens the one that was open last.
  MainWindow(QSettings& settings, std::optional<core::Scenario> given);
  ~MainWindow() override;

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] Banner& notice() const { return *notice_; }
  [[nodiscard]] Mode& mode() const { return *current_; }

  // An error in any of these shows in the notice, and leaves the present run alone.
  void open(const QString& name_or_path);
  /// The same, for a path that need not be UTF-8.
  void open_bytes(const std::string& name_or_path);
  bool save(const QString& path);
  void export_to(const QString& path);

  /// In the background. The notice says when it is done.
  void export_run(const QString& path);

  void begin(core::Lesson lesson);
  void switch_to(ModeId mode);

 private:
  void keyPressEvent(QKeyEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

  Mode* make_mode(ModeId id);
  void fill_top_bar();
  void ask_and_open();
  void set_presenting(bool presenting);
  void arrange();
  void turn_page(bool forward);
  void show_title();
  void complain(const QString& cause);
  void show_document();
  bool attempt(const std::function<void()>& action);
  bool save(const QString& path, const core::Scenario& scenario);
  bool ask_and_save(const std::optional<core::Scenario>& run = {});
  void ask_and_export();
  bool replace_document(core::Scenario scenario);
  void offer_back(const core::Scenario& run);
  [[nodiscard]] std::optional<core::Scenario> unsaved_run() const;
  bool may_go_on_after(const QString& question, const std::optional<core::Scenario>& run);
  bool may_discard();
  bool may_close();
  void show_keys();

  QSettings& settings_;
  Document document_;
  std::array<Mode*, 6> modes_{};  // each made when it is first wanted, to keep the start quick
  Mode* current_ = nullptr;
  StepMode* step_mode_ = nullptr;
  QStackedWidget* pages_ = new QStackedWidget;
  Banner* notice_ = new Banner;
  TopBar* top_bar_ = new TopBar;
  Guide* guide_ = new Guide(document_, settings_, [this]() -> Mode& { return *current_; });
  bool presenting_ = false;
  bool closes_after_export_ = false;
  RunExporter exporter_{*notice_};
};

}  // namespace ringside::ui
