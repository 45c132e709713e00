#pragma once

#include <QListWidget>
#include <QSettings>

#include "ui/modes/mode.hpp"

namespace ringside::ui {

/// The start page: every lesson and challenge, and which have been done.
class LessonList final : public Mode {
  Q_OBJECT

 public:
  LessonList(Document& document, const QSettings& settings);

 Q_SIGNALS:
  void wants_challenge(const QString& flaw);
  void wants_file();

 private:
  void reload(Document::Change /*change*/) override {}
  void resume() override;

  const QSettings& settings_;
  QListWidget* lessons_ = new QListWidget;
  QListWidget* challenges_ = new QListWidget;
  Card* lessons_card_ = new Card("Lessons", lessons_);
  Card* challenges_card_ = new Card("Challenges", challenges_);
};

/// Where it is kept that a lesson was done. The value is a challenge's fewest steps, or 0.
[[nodiscard]] QString progress_key(const std::string& lesson);

}  // namespace ringside::ui
