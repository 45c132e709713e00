/// The plain parts that panels are made of.
#pragma once

#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

namespace ringside::ui {

/// On a small screen a list may shrink to a row, and scroll.
inline constexpr int least_list_height = 30;

/// A label whose text is never read as markup. `style` is a name from the theme's style sheet.
[[nodiscard]] QLabel* plain_label(const QString& text = {}, const char* style = "");
[[nodiscard]] QLabel* wrapping_label(const QString& text = {}, const char* style = "");
[[nodiscard]] QPushButton* button(const QString& text, const QString& help = {});
/// Scrolls up and down only.
[[nodiscard]] QScrollArea* scrolling(QWidget* content);
/// The parts share the room by their weights.
[[nodiscard]] QSplitter* split(Qt::Orientation orientation,
                               std::initializer_list<std::pair<QWidget*, int>> parts);
/// A layout with no margins.
template <class Layout>
[[nodiscard]] Layout* tight(QWidget* parent = nullptr, int spacing = 6) {
  auto* layout = new Layout(parent);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(spacing);
  return layout;
}
/// Gives the widget tooltips that depend on where the pointer is.
void explain_points(QWidget& widget, std::function<QString(QPoint)> text_at);

/// For a property that the theme's style sheet looks at.
void set_style_property(QWidget& widget, const char* name, const QVariant& value);
/// Hides and deletes the layout's widgets. It is safe from within one of their signals.
void clear(QLayout& layout);

/// One line that changes often. It is cut short to fit, and never makes the layout move.
class Ticker final : public QWidget {
 public:
  explicit Ticker(Qt::Alignment alignment);
  void set_text(const QString& text);
  [[nodiscard]] const QString& text() const { return text_; }

 private:
  void paintEvent(QPaintEvent* event) override;

  Qt::Alignment alignment_;
  QString text_;
};

/// A combo box that draws its own arrow and ellipsis, and that the wheel changes only when it has
/// the focus.
class Dropdown final : public QComboBox {
 public:
  explicit Dropdown(const QString& name);

 private:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
};

/// A rounded panel, with a heading unless that is empty.
class Card : public QFrame {
 public:
  explicit Card(const QString& heading = {}, QWidget* content = nullptr);

  [[nodiscard]] QVBoxLayout* body() const { return body_; }
  [[nodiscard]] QHBoxLayout* header() const { return header_; }
  void set_heading(const QString& text) { heading_->setText(text); }
  void set_corner(const QString& text) { corner_->set_text(text); }

 private:
  QVBoxLayout* body_ = new QVBoxLayout(this);
  QHBoxLayout* header_ = tight<QHBoxLayout>();
  QLabel* heading_;
  Ticker* corner_ = new Ticker(Qt::AlignRight);
};

}  // namespace ringside::ui
