#include "ui/theme/theme.hpp"

#include <QApplication>
#include <QToolTip>

namespace ringside::ui {

namespace {

constexpr auto style_sheet = R"(
QFrame#card { background: @card; border-radius: 10px; }
QScrollArea, QScrollArea > QWidget > QWidget, QAbstractItemView, QTabWidget::pane {
  background: transparent; border: none; }
QLabel#heading { font-weight: 600; font-size: 14px; }
QLabel#brand { font-weight: 700; font-size: 19px; padding: 0 6px; }
QLabel#lesson, QLabel#reply { font-size: 15px; }
QLabel#subtitle { font-size: 32px; }
QWidget[presenting="true"] QLabel#lesson, QWidget[presenting="true"] QLabel#reply,
QWidget[presenting="true"] QFrame#banner QLabel, QWidget[presenting="true"] QLabel#heading { font-size: 27px; }
QWidget[presenting="true"] QPushButton { font-size: 21px; }
QListWidget::item:hover { background: @inset; }
QLabel#muted { color: @muted; }
QLabel#error, QLabel[verdict="violated"] { color: @bad; }
QLabel[verdict="holds"] { color: @good; }
QTextEdit { background: @inset; border: none; border-radius: 6px; }
QPushButton, QToolButton, QComboBox, QAbstractSpinBox, QLineEdit {
  background: @control; color: @text; border: 1px solid @control; border-radius: 6px;
  padding: 4px 10px; min-height: 18px; }
QLineEdit, QAbstractSpinBox { padding: 4px 5px; }
QToolButton#stepper { padding: 4px 0; min-width: 22px; }
QFileDialog QToolButton { padding: 2px; }
QToolButton::menu-indicator { image: none; }
QPushButton:hover, QToolButton:hover, QComboBox:hover { border-color: @muted; }
QPushButton:focus, QToolButton:focus, QComboBox:focus, QAbstractSpinBox:focus, QLineEdit:focus {
  border-color: @changed; }
QPushButton:checked, QPushButton#primary { background: @accent; color: white; }
QPushButton#trouble:checked { background: @bad; color: @window; }
QPushButton:disabled, QPushButton#primary:disabled, QToolButton:disabled, QComboBox:disabled,
QAbstractSpinBox:disabled { background: @inset; border-color: @inset; color: @muted; }
QLineEdit[wrong="true"] { border-color: @bad; }
QComboBox { padding-right: 18px; combobox-popup: 0; }
QComboBox::drop-down { border: none; width: 0; }
QComboBox QAbstractItemView, QMenu { background: @control; color: @text; border: 1px solid @line;
  selection-background-color: @accent; selection-color: white; }
QMenu::item { padding: 5px 22px; }
QMenu::item:selected { background: @accent; color: white; }
QMenu::item:disabled { color: @muted; }
QTabBar::tab { background: transparent; color: @muted; padding: 2px 0 5px 0; margin: 0 14px 6px 0;
  font-weight: 600; font-size: 14px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @text; border-color: @accent; }
QSlider::groove:horizontal { height: 4px; background: @line; border-radius: 2px; }
QSlider::sub-page:horizontal { background: @accent; border-radius: 2px; }
QSlider::handle:horizontal { background: @text; width: 14px; margin: -5px 0; border-radius: 7px; }
QSlider::handle:horizontal:focus { background: @changed; }
QProgressBar { background: @control; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QScrollBar { background: transparent; width: 8px; height: 8px; }
QScrollBar::handle { background: @line; border-radius: 4px; min-height: 24px; min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QSplitter::handle { background: transparent; }
QToolTip { background: @control; color: @text; border: 1px solid @line; padding: 4px; }
)";

}  // namespace

const Theme& Theme::dark() {
  static const Theme theme{
      .is_dark = true,
      .window = 0x11151c,
      .card = 0x1a202b,
      .inset = 0x12161e,
      .control = 0x283142,
      .line = 0x3a4456,
      .text = 0xe8ecf3,
      .muted = 0x97a1b3,
      .accent = 0x3b6fd6,
      .good = 0x3ccf9b,
      .bad = 0xff7373,
      .changed = 0xffe27a,
      .payload = 0x2d6094,
      .length = 0x84a9d4,
      .count = 0x566175,
      .locked = 0xa85a14,
      .on_fill = 0xffffff,
      .threads = {0xf0e442, 0x56b4e9, 0x2ec79b, 0xd585b2, 0xe69f00, 0xa999f5, 0xf08a5d, 0xb9c4d6}};
  return theme;
}

const Theme& Theme::light() {
  static const Theme theme{
      .is_dark = false,
      .window = 0xe9edf3,
      .card = 0xffffff,
      .inset = 0xf1f4f8,
      .control = 0xdae1eb,
      .line = 0xb4bece,
      .text = 0x18202d,
      .muted = 0x566176,
      .accent = 0x2b5fc7,
      .good = 0x067a55,
      .bad = 0xc42b2b,
      .changed = 0xb0309e,
      .payload = 0x3572b0,
      .length = 0xa5c6ec,
      .count = 0x6c788c,
      .locked = 0xb35c0c,
      .on_fill = 0xffffff,
      .threads = {0xb09200, 0x1f8fd1, 0x009e73, 0xc2609a, 0xd57a00, 0x7561d6, 0xd5502a, 0x66758c}};
  return theme;
}

const Theme& Theme::current() {
  return QGuiApplication::palette().window().color() == light().window ? light() : dark();
}

QColor Theme::ink_on(const QColor& fill) { return qGray(fill.rgb()) > 135 ? 0x10141b : 0xffffff; }

void Theme::apply() const {
  QPalette palette(control, window);
  palette.setColor(QPalette::Base, card);
  palette.setColor(QPalette::AlternateBase, inset);
  palette.setColor(QPalette::Highlight, accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, muted);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, muted);
  }
  QString sheet = style_sheet;
  const std::initializer_list<std::pair<const char*, QColor>> names{
      {"@window", window}, {"@card", card}, {"@inset", inset},    {"@control", control},
      {"@line", line},     {"@text", text}, {"@muted", muted},    {"@accent", accent},
      {"@good", good},     {"@bad", bad},   {"@changed", changed}};
  for (const auto& [name, colour] : names) sheet.replace(name, colour.name());
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle("Fusion");
    QApplication::setFont(text_font(13));
  }
  QApplication::setPalette(palette);
  qApp->setStyleSheet(sheet);
}

QFont text_font(int pixels, QFont::Weight weight) {
  QFont font(QStringList{"Inter", "DejaVu Sans"});
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

QFont code_font(int pixels) {
  QFont font("DejaVu Sans Mono");
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(pixels);
  return font;
}

QColor faded(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

}  // namespace ringside::ui
