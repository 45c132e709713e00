#include "ui/theme/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QSvgRenderer>
#include <QToolTip>

#include "files/source_text.hpp"
#include "ui/text.hpp"

namespace ringside::ui {

namespace {

Theme make_theme(bool is_dark) {
  using Colours = decltype(Theme::threads);
  const auto pick = [is_dark](QRgb dark, QRgb light) { return is_dark ? dark : light; };
  const Colours on_dark{0xf0e442, 0x56b4e9, 0x2ec79b, 0xd585b2,
                        0xe69f00, 0xa999f5, 0xf08a5d, 0xb9c4d6};
  const Colours on_light{0xb09200, 0x1f8fd1, 0x009e73, 0xc2609a,
                         0xd57a00, 0x7561d6, 0xd5502a, 0x66758c};
  return {.is_dark = is_dark,
          .window = pick(0x11151c, 0xe9edf3),
          .card = pick(0x1a202b, 0xffffff),
          .inset = pick(0x12161e, 0xf1f4f8),
          .control = pick(0x283142, 0xdae1eb),
          .line = pick(0x3a4456, 0xb4bece),
          .text = pick(0xe8ecf3, 0x18202d),
          .muted = pick(0x97a1b3, 0x566176),
          .accent = pick(0x3b6fd6, 0x2b5fc7),
          .good = pick(0x3ccf9b, 0x067a55),
          .bad = pick(0xff7373, 0xc42b2b),
          .changed = pick(0xffe27a, 0xb0309e),
          .payload = pick(0x2d6094, 0x3572b0),
          .length = pick(0x84a9d4, 0xa5c6ec),
          .count = pick(0x566175, 0x6c788c),
          .locked = pick(0xa85a14, 0xb35c0c),
          .on_fill = pick(0xffffff, 0xffffff),
          .threads = is_dark ? on_dark : on_light};
}

}  // namespace

const Theme& Theme::dark() {
  static const Theme theme = make_theme(true);
  return theme;
}

const Theme& Theme::light() {
  static const Theme theme = make_theme(false);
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
  QString sheet = qt(core::embedded_text("resources/theme.qss"));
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

QIcon program_icon() {
  QPixmap picture(128, 128);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  QSvgRenderer(qt(core::embedded_text("resources/ringside.svg")).toUtf8()).render(&painter);
  painter.end();
  return picture;
}

QColor faded(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

}  // namespace ringside::ui
