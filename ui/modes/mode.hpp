#pragma once

#include <QAction>
#include <QWidget>
#include <functional>
#include <optional>

#include "course/lesson.hpp"
#include "ui/document.hpp"
#include "ui/modes/post.hpp"
#include "ui/panels/banner.hpp"
#include "ui/panels/settings_panel.hpp"
#include "ui/views/view_card.hpp"

namespace ringside::ui {

using core::Job;
using core::ModeId;

/// One way of working with the document. Only the mode on view does any work.
class Mode : public QWidget {
  Q_OBJECT

 public:
  enum class Room : std::uint8_t { everything, for_a_lesson, for_an_audience };

  Mode(core::ModeId which, Document& document);

  const core::ModeId id;

  /// Its part of the top bar.
  [[nodiscard]] QWidget* controls() const { return controls_; }
  [[nodiscard]] Banner& banner() const { return *banner_; }

  void set_active(bool active);
  /// False if the document has changed since the mode last reloaded.
  [[nodiscard]] bool is_current() const { return !missed_; }
  /// What "Save" saves.
  [[nodiscard]] virtual core::Scenario scenario_to_save() const { return document_.scenario(); }
  virtual void mark_saved() {}
  /// Null if there is nothing to show yet.
  [[nodiscard]] virtual FramePointer frame() const { return nullptr; }

  /// Unless overridden, a picture of the frame. Throws BadInput.
  virtual void export_to(const std::string& path);
  [[nodiscard]] virtual QString export_filter() const { return "Pictures (*.png *.svg *.pdf)"; }

  [[nodiscard]] virtual core::ModeOutcome outcome() const { return core::ModeOutcome::none; }
  /// Does what a lesson shows, if that is something that this mode does.
  virtual void obey(const core::Move& /*move*/) {}
  /// A clicker's two buttons.
  virtual void turn(bool /*forward*/) {}
  /// Puts panels away to make room.
  void set_room(Room room);

 Q_SIGNALS:
  /// It has something new on view.
  void progressed();
  void wants_export();
  void wants_live(const ringside::core::Scenario& scenario);
  void wants_mode(ringside::core::ModeId mode);

 protected:
  /// Begins again from the document. It is called only while the mode is active.
  virtual void reload(Document::Change change) = 0;
  /// Whether an audience is shown the last step, in large type.
  [[nodiscard]] virtual bool has_subtitle() const { return false; }
  [[nodiscard]] virtual core::Scenario scenario_on_view() const { return document_.scenario(); }
  virtual void resume() {}
  virtual void suspend() {}

  void set_content(QWidget* content);
  /// The panel is put away from this much room on.
  QWidget* optional(QWidget* panel, Room from = Room::for_an_audience);
  /// The card above the document's settings, as the mode's left column.
  QWidget* above_settings(QWidget* card, int percent,
                          SettingsPanel::Shows shows = SettingsPanel::Shows::the_rest);
  void add_control(QWidget* control);
  /// A key that works while this mode is on view, and is listed in the help.
  QAction* add_key(const QString& meaning, const QKeySequence& key,
                   const std::function<void()>& action);
  /// A button in the top bar, and its key.
  QPushButton* add_command(const QString& text, const QString& help, const QKeySequence& key,
                           const std::function<void()>& action);
  [[nodiscard]] bool is_active() const { return active_; }
  [[nodiscard]] bool has_missed_an_opening() const { return missed_ == Document::Change::opened; }

  Document& document_;

 private:
  QWidget* controls_ = new QWidget(this);
  Banner* banner_ = new Banner;
  QLabel* subtitle_ = wrapping_label({}, "subtitle");
  std::vector<std::pair<QWidget*, Room>> optional_;
  bool active_ = false;
  std::optional<Document::Change> missed_ = Document::Change::opened;
};

}  // namespace ringside::ui
