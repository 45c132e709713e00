#pragma once

#include <QSettings>
#include <functional>

#include "course/watcher.hpp"
#include "ui/modes/mode.hpp"

namespace ringside::ui {

/// Takes a student through a lesson, a page at a time, above the mode on view.
class Guide final : public Card {
  Q_OBJECT

 public:
  Guide(Document& document, QSettings& settings, std::function<Mode&()> mode_on_view);

  void begin(core::Lesson lesson);
  void end();
  /// Call it whenever the mode on view shows something new.
  void observe();

  /// For a clicker: the next page, or if this one is not done, what it asks for.
  void go_on();
  void go_back();

  [[nodiscard]] const core::Page* page() const {
    return page_ < lesson_.pages.size() ? &lesson_.pages[page_] : nullptr;
  }

 Q_SIGNALS:
  void wants_mode(ringside::core::ModeId mode);
  /// The page, or whether there is one, has changed.
  void turned();
  /// A lesson is being left.
  void ending();

 private:
  void turn_to(std::size_t page);
  void answer(std::size_t choice);
  void give_hint();
  void show_me();
  void succeed();
  void let_pass(const QString& reason);
  void say(const QString& text, const char* verdict = "");

  Document& document_;
  QSettings& settings_;
  std::function<Mode&()> mode_;
  QLabel* text_ = wrapping_label({}, "lesson");
  QLabel* reply_ = wrapping_label({}, "reply");
  QHBoxLayout* choices_ = tight<QHBoxLayout>();
  QPushButton* hint_ = button("Hint");
  QPushButton* show_me_ = button("Show me");
  QPushButton* back_ = button("Previous", "Back to where this part began (Page Up)");
  QPushButton* next_ = button("Continue", "Page Down");

  core::Lesson lesson_;
  std::size_t page_ = 0;
  core::Watcher watcher_;
  std::size_t hints_given_ = 0;
  std::size_t steps_taken_ = 0;  // to break a challenge unaided
  bool was_shown_ = false;
  bool done_ = false;
  bool at_dead_end_ = false;
  bool turning_ = false;
};

}  // namespace ringside::ui
