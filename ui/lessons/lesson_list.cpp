#include "ui/lessons/lesson_list.hpp"

#include <QUrl>

#include "course/lesson.hpp"
#include "files/catalog.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

namespace {

constexpr int name_role = Qt::UserRole;
constexpr int title_role = Qt::UserRole + 1;

void add_entry(QListWidget& list, const std::string& name, const QString& title) {
  auto* item = new QListWidgetItem(&list);
  item->setData(name_role, qt(name));
  item->setData(title_role, title);
  item->setSizeHint({100, 36});
}

void show_progress_in(QListWidget& list, Card& card, const QSettings& settings) {
  int done = 0;
  for (int row = 0; row < list.count(); ++row) {
    QListWidgetItem& item = *list.item(row);
    const QVariant progress =
        settings.value(progress_key(item.data(name_role).toString().toStdString()));
    const QString steps = progress.toInt() > 0 ? qformat(", in {} steps", progress.toInt()) : "";
    item.setText(item.data(title_role).toString() +
                 (progress.isValid() ? "   ✓ done" + steps : ""));
    item.setData(Qt::ForegroundRole, progress.isValid() ? Theme::current().good : QVariant());
    done += progress.isValid() ? 1 : 0;
  }
  card.set_corner(qformat("{} of {} done", done, list.count()));
}

}  // namespace

QString progress_key(const std::string& lesson) {
  return "done/" + QUrl::toPercentEncoding(qt(lesson));
}

LessonList::LessonList(Document& document, const QSettings& settings)
    : Mode(ModeId::lessons, document), settings_(settings) {
  QPushButton* own = button("Open your own…", "A lesson file");
  connect(own, &QPushButton::clicked, this, &LessonList::wants_file);
  add_control(own);
  for (int number = 0; const std::string& name : core::built_in_lesson_names()) {
    add_entry(*lessons_, name,
              qformat("{}.  {}", ++number, core::load_lesson(name).value_or(core::Lesson{}).title));
  }
  for (const std::string& name : core::built_in_names()) {
    const core::Scenario each = core::load_scenario(name);
    if (each.flaw != nullptr)
      add_entry(*challenges_, name, qt(each.structure->title) + ":  " + qt(each.title));
  }
  const auto on_choice = [this](QListWidget* list, const char* name,
                                const std::function<void(const QString&)>& choose) {
    list->setAccessibleName(name);
    list->setFont(text_font(15));
    list->setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
      connect(list, signal, this, [this, choose](const QListWidgetItem* item) {
        if (is_active()) choose(item->data(name_role).toString());
      });
    }
  };
  on_choice(lessons_, "Lessons",
            [this](const QString& name) { Q_EMIT document_.wants_open(name); });
  on_choice(challenges_, "Challenges",
            [this](const QString& name) { Q_EMIT wants_challenge(name); });
  lessons_card_->body()->insertWidget(
      1, wrapping_label("Eight to ten pages each, in an order that builds. Predict, act, and see.",
                        "muted"));
  challenges_card_->body()->insertWidget(
      1, wrapping_label("One step of the code is wrong. Make it fail in as few steps as you can, "
                        "and then repair it.",
                        "muted"));
  setFocusProxy(lessons_);
  set_content(split(Qt::Horizontal, {{lessons_card_, 1}, {challenges_card_, 1}}));
}

void LessonList::resume() {
  show_progress_in(*lessons_, *lessons_card_, settings_);
  show_progress_in(*challenges_, *challenges_card_, settings_);
}

}  // namespace ringside::ui
