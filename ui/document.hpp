#pragma once

#include <QObject>
#include <QStringList>
#include <cstdint>
#include <functional>
#include <optional>

#include "model/scenario.hpp"

namespace ringside::ui {

/// The scenario that every mode works on. It is always a valid one: an edit that would make it
/// invalid is refused, and leaves it as it was.
class Document final : public QObject {
  Q_OBJECT

 public:
  enum class Change : std::uint8_t {
    opened,
    edited,  ///< A run must begin again.
    tuned,   ///< A live run can go on.
  };

  /// Scripts as they stand in an editor, which may have mistakes.
  struct Draft {
    std::vector<core::ThreadGroup> threads;  ///< That the editor had lines for.
    QStringList fields;
  };

  explicit Document(core::Scenario scenario) : scenario_(std::move(scenario)) {}

  [[nodiscard]] const core::Scenario& scenario() const { return scenario_; }
  /// Whether it has scripts that were typed in and not saved.
  [[nodiscard]] bool is_unsaved() const { return unsaved_; }
  void mark_unsaved() { unsaved_ = true; }
  void mark_saved() { unsaved_ = false; }
  /// Text that the scenario does not have yet. It outlasts a change of settings.
  [[nodiscard]] const std::optional<Draft>& draft() const { return draft_; }
  void set_draft(Draft draft);

  void open(core::Scenario scenario);
  /// Takes along any parameter that must stay above or below this one.
  void set_value(const core::Parameter& parameter, std::int64_t value);
  /// From text as the command line takes it. `key` may also be "flaw" or "memory".
  void set_text(std::string_view key, const QString& text);
  /// Each site must have a knob.
  void set_orders(const engine::OrderChanges& changes);
  /// Throws BadInput, so that an editor can show the cause in place.
  void set_scripts(core::Scenario edited);

 Q_SIGNALS:
  void changed(ringside::ui::Document::Change change);
  /// After every mode has been told of the change, so that one may now be switched to.
  void opened();
  /// For the window, which asks about unsaved work first.
  void wants_open(const QString& name);
  void drafted();
  void refused(const QString& cause);

 private:
  void edit(std::string_view key, const std::function<void(core::Scenario&)>& change);

  core::Scenario scenario_;
  bool unsaved_ = false;
  std::optional<Draft> draft_;
};

}  // namespace ringside::ui
