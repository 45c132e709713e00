#include "ui/modes/mode.hpp"

#include "model/bad_input.hpp"
#include "ui/files/poster.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

Mode::Mode(ModeId which, Document& document) : id(which), document_(document) {
  setObjectName(qt(name_of(id)));
  controls_->setLayout(tight<QHBoxLayout>());
  tight<QVBoxLayout>(this, 8)->addWidget(banner_);
  layout()->addWidget(subtitle_);
  subtitle_->setAlignment(Qt::AlignCenter);
  subtitle_->setFixedHeight(84);
  subtitle_->hide();
  connect(this, &Mode::progressed, this, [this] {
    if (!subtitle_->isHidden())
      subtitle_->setText(frame() && frame()->last_step ? as_sentence(frame()->last_step->sentence)
                                                       : "");
  });
  connect(&document, &Document::changed, this, [this](Document::Change change) {
    if (active_) return reload(change);
    missed_ = std::min(missed_.value_or(change), change);
  });
}

void Mode::set_active(bool active) {
  if (std::exchange(active_, active) == active) return;
  if (!active) return suspend();
  if (const auto change = std::exchange(missed_, std::nullopt)) reload(*change);
  resume();
}

void Mode::export_to(const std::string& path) {
  constexpr QSize size(1920, 1080);
  if (!frame()) throw core::BadInput(path, "there is no picture to export yet");
  Poster{scenario_on_view(), size, Theme::current()}.save(path, *frame());
}

void Mode::set_content(QWidget* content) {
  static_cast<QVBoxLayout*>(layout())->insertWidget(1, content, 1);
}

QWidget* Mode::optional(QWidget* panel, Room from) {
  optional_.emplace_back(panel, from);
  return panel;
}

QWidget* Mode::above_settings(QWidget* card, int percent, SettingsPanel::Shows shows) {
  auto* settings = new Card("Settings", scrolling(new SettingsPanel(document_, shows)));
  QWidget* column = split(Qt::Vertical, {{card, percent}, {optional(settings), 100 - percent}});
  column->setMinimumWidth(266);
  return column;
}

void Mode::set_room(Room room) {
  for (const auto& [panel, from] : optional_) panel->setVisible(room < from);
  subtitle_->setVisible(room == Room::for_an_audience && has_subtitle());
}

void Mode::add_control(QWidget* control) { controls_->layout()->addWidget(control); }

QAction* Mode::add_key(const QString& meaning, const QKeySequence& key,
                       const std::function<void()>& action) {
  return addAction(meaning, key, this, action);
}

QPushButton* Mode::add_command(const QString& text, const QString& help, const QKeySequence& key,
                               const std::function<void()>& action) {
  QPushButton* made =
      button(text, qformat("{} ({})", help, key.toString(QKeySequence::NativeText)));
  connect(made, &QPushButton::clicked, this, action);
  add_key(help, key, [made] { made->click(); });
  add_control(made);
  return made;
}

}  // namespace ringside::ui
