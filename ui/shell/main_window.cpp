#include "ui/shell/main_window.hpp"

#include <QCloseEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

#include "files/catalog.hpp"
#include "files/scenario_file.hpp"
#include "model/bad_input.hpp"
#include "ui/lessons/lesson_list.hpp"
#include "ui/modes/explore_mode.hpp"
#include "ui/modes/file_mode.hpp"
#include "ui/modes/live_mode.hpp"
#include "ui/modes/measure_mode.hpp"
#include "ui/modes/step_mode.hpp"
#include "ui/shell/latin_keys.hpp"
#include "ui/shell/remembered.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

namespace {

constexpr QSize first_size(1440, 860);
constexpr QSize window_frame(8, 40);
constexpr auto scenario_filter =
    "Scenarios, saved runs and lessons (*.toml);;HAProxy rings, and all files (*)";

std::string local(const QString& path) { return QFile::encodeName(path).toStdString(); }

/// A name that is typed with no ending gets that of `suggestion`. Empty if the user cancels.
QString ask_for_new_file(QWidget* parent, const QString& title, const QString& suggestion,
                         const QString& filter) {
  QFileDialog dialog(parent, title, suggestion, filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QMessageBox::StandardButton ask(QWidget* parent, const QString& question,
                                QMessageBox::StandardButtons answers) {
  QMessageBox box(QMessageBox::Question, "Ringside", question, answers | QMessageBox::Cancel,
                  parent);
  box.setTextFormat(Qt::PlainText);
  return static_cast<QMessageBox::StandardButton>(box.exec());
}

/// Before any widget is made, as each takes its font when it is.
QSettings& with_its_theme_applied(QSettings& settings) {
  (settings.value("theme") == "light" ? Theme::light() : Theme::dark()).apply();
  return settings;
}

}  // namespace

MainWindow::MainWindow(QSettings& settings, std::optional<core::Scenario> given)
    : settings_(with_its_theme_applied(settings)),
      document_(given ? std::move(*given) : remembered_scenario(settings)) {
  setAcceptDrops(true);

  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(8, 8, 8, 8);
  column->setSpacing(8);
  fill_top_bar();
  column->addWidget(top_bar_);
  column->addWidget(notice_);
  column->addWidget(guide_);
  connect(guide_, &Guide::wants_mode, this, &MainWindow::switch_to);
  connect(guide_, &Guide::turned, this, [this] { arrange(); });
  connect(guide_, &Guide::ending, this, [this] {
    if (step_mode_ != nullptr) step_mode_->mark_saved();
  });
  column->addWidget(pages_, 1);
  if (!restoreGeometry(settings_.value("geometry").toByteArray()))
    resize(first_size.boundedTo(screen()->availableSize() - window_frame));
  connect(&document_, &Document::changed, notice_, &Banner::dismiss);
  connect(&document_, &Document::opened, this, &MainWindow::show_document);
  connect(&document_, &Document::refused, this, [this](const QString& cause) { complain(cause); });
  connect(&document_, &Document::wants_open, this, &MainWindow::open);
  connect(&exporter_, &RunExporter::succeeded, this, [this] {
    if (std::exchange(closes_after_export_, false)) close();
  });
  accept_keys_of_any_script(*this);
  show_document();
  centralWidget()->setFocus();
  if (const QString fault = fault_in(settings_); !fault.isEmpty()) complain(fault);
}

// The modes refer to the document, so they go first.
MainWindow::~MainWindow() {
  for (QObject* part : findChildren<QObject*>()) part->blockSignals(true);
  delete takeCentralWidget();
}

Mode* MainWindow::make_mode(ModeId id) {
  if (id == ModeId::step) return step_mode_ = new StepMode(document_);
  if (id == ModeId::measure) return new MeasureMode(document_);
  if (id == ModeId::file) return new FileMode(document_);
  if (id == ModeId::explore) {
    auto* explore = new ExploreMode(document_);
    connect(explore, &ExploreMode::wants_steps, this, [this](const engine::Schedule& schedule) {
      switch_to(ModeId::step);
      step_mode_->follow(schedule);
    });
    return explore;
  }
  if (id == ModeId::lessons) {
    auto* list = new LessonList(document_, settings_);
    connect(list, &LessonList::wants_file, this, &MainWindow::ask_and_open);
    connect(list, &LessonList::wants_challenge, this,
            [this](const QString& flaw) { begin(core::challenge_for(flaw.toStdString())); });
    return list;
  }
  auto* live = new LiveMode(document_);
  bool is_number = false;
  const int speed = settings_.value("speed").toInt(&is_number);
  live->speed().setValue(is_number ? speed : usual_speed);
  connect(&live->speed(), &QSlider::valueChanged, this, [this](int now) {
    if (guide_->page() == nullptr) settings_.setValue("speed", now);
  });
  return live;
}

void MainWindow::fill_top_bar() {
  connect(top_bar_, &TopBar::wants_scenario, this, &MainWindow::open);
  connect(top_bar_, &TopBar::wants_mode, this, &MainWindow::switch_to);
  for (std::size_t i = 0; i < modes_.size(); ++i) {
    const auto id = static_cast<ModeId>(i);
    const QKeySequence key(id == ModeId::file ? "" : qformat("Ctrl+{}", i + 1));
    top_bar_->add_tab(id, key);
    if (!key.isEmpty()) addAction(qt(name_of(id)), key, this, [this, id] { switch_to(id); });
  }
  QMenu* menu = &top_bar_->menu();
  menu->addAction("Open…", QKeySequence::Open, this, [this] { ask_and_open(); });
  menu->addAction("Save as…", QKeySequence::Save, this, [this] { ask_and_save(); });
  menu->addAction("Export…", QKeySequence("Ctrl+E"), this, [this] { ask_and_export(); });
  menu->addAction("Export the run…", QKeySequence("Ctrl+Shift+E"), this, [this] {
    const QString path = ask_for_new_file(this, "Export the run", "run.gif",
                                          "Animation, handout or trace (*.gif *.pdf *.json)");
    if (!path.isEmpty()) export_run(path);
  });
  menu->addSeparator();
  menu->addAction("Present", Qt::Key_F5, this, [this] { set_presenting(!presenting_); });
  addAction("Go on, for a clicker", Qt::Key_PageDown, this, [this] { turn_page(true); });
  addAction("Go back, for a clicker", Qt::Key_PageUp, this, [this] { turn_page(false); });
  menu->addAction("Light or dark", QKeySequence("Ctrl+T"), this, [this] {
    const bool to_light = Theme::current().is_dark;
    (to_light ? Theme::light() : Theme::dark()).apply();
    settings_.setValue("theme", to_light ? "light" : "dark");
  });
  menu->addAction("Keys", Qt::Key_F1, this, [this] { show_keys(); });
  menu->addSeparator();
  menu->addAction("Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  addActions(menu->actions());
}

void MainWindow::show_title() {
  const core::Scenario& scenario = document_.scenario();
  const bool shows_a_file = qobject_cast<FileMode*>(current_) != nullptr;
  const QString title = shows_a_file ? "HAProxy ring" : qt(scenario.title);
  // Qt would take "[*]" in a title for its own placeholder.
  setWindowTitle(QString(title).replace("[*]", "[*][*]") + " – Ringside");
  top_bar_->show_title(title, shows_a_file ? "" : qt(scenario.description));
}

void MainWindow::show_document() {
  show_title();
  const core::Scenario& scenario = document_.scenario();
  // A saved run is for stepping through, and scripts are over in a moment on real threads.
  const bool wants_step = !scenario.schedule.empty() || scenario.has_scripts();
  if (current_ == nullptr || !scenario.schedule.empty() ||
      current_->id == (wants_step ? ModeId::live : ModeId::step) ||
      current_->id == ModeId::lessons || current_->id == ModeId::file) {
    switch_to(wants_step ? ModeId::step : ModeId::live);
  }
}

void MainWindow::switch_to(ModeId mode) {
  Mode*& made = modes_.at(std::to_underlying(mode));
  if (made == nullptr) {
    made = make_mode(mode);
    pages_->addWidget(made);
    top_bar_->add_controls(made->controls());
    connect(made, &Mode::progressed, guide_, &Guide::observe);
    connect(made, &Mode::wants_export, this, [this] { ask_and_export(); });
    connect(made, &Mode::wants_live, this, [this](core::Scenario scenario) {
      if (replace_document(std::move(scenario))) switch_to(ModeId::live);
    });
    connect(made, &Mode::wants_mode, this, &MainWindow::switch_to);
  }
  if (current_ != nullptr && current_ != made) {
    current_->set_active(false);
    current_->controls()->hide();
    current_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);  // or it would hold room
  }
  current_ = made;
  current_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  top_bar_->select_tab(mode);
  pages_->setCurrentWidget(current_);
  current_->controls()->show();
  current_->setFocus();
  current_->set_active(true);
  if (mode == ModeId::lessons) {
    guide_->end();
    set_presenting(false);
  }
  show_title();
  arrange();
  guide_->observe();
}

void MainWindow::begin(core::Lesson lesson) {
  if (!may_discard()) return;
  const std::optional<core::Scenario> run = unsaved_run();
  guide_->begin(std::move(lesson));
  if (run) offer_back(*run);
}

bool MainWindow::replace_document(core::Scenario scenario) {
  if (!may_discard()) return false;
  const std::optional<core::Scenario> run = unsaved_run();
  document_.open(std::move(scenario));
  if (run) offer_back(*run);
  return true;
}

/// A question each time that another scenario is opened would get in a teacher's way.
void MainWindow::offer_back(const core::Scenario& run) {
  const auto bring_back = [this, run] {
    if (replace_document(run)) document_.mark_unsaved();
  };
  notice_->say(Banner::Kind::plain, "The run that you stepped through was not saved.",
               {{"Go back to it", bring_back}, {"Dismiss", [this] { notice_->dismiss(); }}});
}

/// What is stepped through in a lesson is not work to be asked about.
std::optional<core::Scenario> MainWindow::unsaved_run() const {
  if (step_mode_ == nullptr || guide_->page() != nullptr) return std::nullopt;
  return step_mode_->unsaved_run();
}

/// Fits the mode on view to the lesson's page, and to the audience.
void MainWindow::arrange() {
  const core::Page* page = guide_->page();
  const Mode::Room otherwise = page != nullptr ? Mode::Room::for_a_lesson : Mode::Room::everything;
  current_->set_room(presenting_ ? Mode::Room::for_an_audience : otherwise);
  if (auto* surface = current_->findChild<ViewSurface*>())
    surface->point_at(page != nullptr ? page->point : core::Pointer());
  auto* live = qobject_cast<LiveMode*>(current_);
  if (live != nullptr && page != nullptr && page->steps_per_second)
    live->speed().setValue(speed_for(*page->steps_per_second));
}

void MainWindow::set_presenting(bool presenting) {
  if (std::exchange(presenting_, presenting) == presenting) return;
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
  top_bar_->setVisible(!presenting);
  centralWidget()->setProperty("presenting", presenting);
  Theme::current().apply();
  arrange();
}

void MainWindow::turn_page(bool forward) {
  if (guide_->page() != nullptr) return forward ? guide_->go_on() : guide_->go_back();
  current_->turn(forward);
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Escape ? set_presenting(false) : QMainWindow::keyPressEvent(event);
}

void MainWindow::complain(const QString& cause) { notice_->remark(Banner::Kind::bad, cause); }

bool MainWindow::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const core::BadInput& error) {
    complain(error.what());
    return false;
  }
}

void MainWindow::open(const QString& name_or_path) { open_bytes(local(name_or_path)); }

void MainWindow::open_bytes(const std::string& name_or_path) {
  attempt([&] {
    if (haproxy::is_binary_file(name_or_path)) {
      std::ignore = haproxy::RingFile(name_or_path).header();
      guide_->end();
      notice_->dismiss();
      switch_to(ModeId::file);
      return static_cast<FileMode*>(current_)->open(name_or_path);
    }
    if (auto lesson = core::load_lesson(name_or_path)) return begin(std::move(*lesson));
    replace_document(core::load_scenario(name_or_path));
  });
}

bool MainWindow::save(const QString& path) { return save(path, current_->scenario_to_save()); }

bool MainWindow::save(const QString& path, const core::Scenario& scenario) {
  bool was_saved = false;
  attempt([&] {
    if (document_.draft())
      throw core::BadInput("", "A script has a mistake, so nothing was saved. Correct it first.");
    if (saving_would_lose_words(local(path), scenario) &&
        ask(this,
            path + " has comments, roles or other text that will be gone if this is saved over it.",
            QMessageBox::Save) != QMessageBox::Save) {
      return;
    }
    save_scenario(local(path), scenario);
    document_.mark_saved();
    current_->mark_saved();
    notice_->dismiss();
    was_saved = true;
  });
  return was_saved;
}

void MainWindow::export_to(const QString& path) {
  attempt([&] { current_->export_to(local(path)); });
}

void MainWindow::export_run(const QString& path) {
  exporter_.add(current_->scenario_to_save(), path);
}

void MainWindow::ask_and_open() {
  const QString path = QFileDialog::getOpenFileName(this, "Open", {}, scenario_filter);
  if (!path.isEmpty()) open(path);
}

void MainWindow::ask_and_export() {
  const QString path = ask_for_new_file(this, "Export", "ringside.png", current_->export_filter());
  if (!path.isEmpty()) export_to(path);
}

bool MainWindow::ask_and_save(const std::optional<core::Scenario>& run) {
  centralWidget()->setFocus();  // so that an editor hands over its text
  const QString path = ask_for_new_file(this, "Save as", "run.toml", scenario_filter);
  return !path.isEmpty() && (run ? save(path, *run) : save(path));
}

bool MainWindow::may_go_on_after(const QString& question,
                                 const std::optional<core::Scenario>& run) {
  const auto answer = ask(this, question, QMessageBox::Save | QMessageBox::Discard);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && ask_and_save(run));
}

bool MainWindow::may_discard() {
  return !document_.is_unsaved() || may_go_on_after("Save the scripts that you have edited?", {});
}

bool MainWindow::may_close() {
  closes_after_export_ = false;
  if (exporter_.is_busy()) {
    const auto answer = ask(this, "An export is still being written. Save it before closing?",
                            QMessageBox::Save | QMessageBox::Discard);
    if (answer == QMessageBox::Cancel) return false;
    closes_after_export_ = answer == QMessageBox::Save && exporter_.is_busy();
    if (closes_after_export_) return false;
  }
  const std::optional<core::Scenario> run = unsaved_run();
  if (!run) return may_discard();
  // A run has its scripts in it, unless they have been edited since.
  if (!step_mode_->is_current() || document_.draft())
    return may_discard() && may_go_on_after("Save the run that you stepped through?", run);
  return may_go_on_after("Save the run that you stepped through?", run);
}

void MainWindow::show_keys() {
  QString rows;
  QList<QAction*> keys = current_->actions();
  for (const QPushButton* each : current_->findChildren<QPushButton*>()) keys += each->actions();
  for (const QAction* action : keys + actions()) {
    if (action->text().isEmpty()) continue;
    rows += qformat("<tr><td><b>{}</b>&nbsp;&nbsp;</td><td>{}</td></tr>",
                    action->shortcut().toString(QKeySequence::NativeText).toHtmlEscaped(),
                    action->text());
  }
  QMessageBox::about(this, "Keys in " + current_->objectName() + " mode",
                     "<table>" + rows + "</table>");
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!may_close()) return event->ignore();
  set_presenting(false);
  settings_.setValue("geometry", saveGeometry());
  remember_scenario(settings_, document_.scenario());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  open(event->mimeData()->urls().value(0).toLocalFile());
}

}  // namespace ringside::ui
