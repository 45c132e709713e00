#include "ui/views/view_card.hpp"

#include <QMouseEvent>
#include <QPicture>
#include <ranges>

#include "ui/text.hpp"

namespace ringside::ui {

ViewSurface::ViewSurface() {
  setObjectName("view");
  setAccessibleName("Picture of the structure");
  setMinimumSize(260, 120);
  explain_points(*this, [this](QPoint at) { return hint_at(at); });
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
}

void ViewSurface::set_structure(const core::Structure& structure) {
  view_ = make_view(structure);
  show_frame(nullptr);
}

void ViewSurface::show_frame(FramePointer frame) {
  frame_ = std::move(frame);
  update();
}

core::Viewport ViewSurface::viewport() const {
  return view_ ? view_->viewport(QSizeF(size()) / zoom()) : core::Viewport{};
}

QString ViewSurface::caption() const { return frame_ ? view_->caption(*frame_) : QString(); }

void ViewSurface::paint(QPainter& painter, std::vector<Hint>* hints) const {
  if (!frame_) return;
  painter.scale(zoom(), zoom());
  Canvas canvas(painter, Theme::current(), hints);
  view_->paint(canvas, QSizeF(size()) / zoom(), *frame_);
}

// Hints are worked out when one is asked for, and not 60 times a second.
std::vector<Hint> ViewSurface::parts_at(const core::Pointer& pointer) const {
  std::vector<Hint> hints;
  QPicture unseen;
  QPainter painter(&unseen);
  paint(painter, &hints);
  std::erase_if(hints, [&, text = qt(pointer.text)](const Hint& hint) {
    return pointer.is_words ? !hint.text.contains(text, Qt::CaseInsensitive)
                            : hint.part.compare(text, Qt::CaseInsensitive) != 0;
  });
  return hints;
}

void ViewSurface::point_at(const core::Pointer& pointer) {
  pointed_at_ = pointer;
  update();
}

QString ViewSurface::hint_at(QPoint point) const {
  const std::vector<Hint> hints = parts_at({.text = {}, .is_words = true});
  for (const Hint& hint : std::views::reverse(hints)) {
    if (hint.area.contains(QPointF(point))) return hint.text;
  }
  return {};
}

void ViewSurface::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), Theme::current().card);
  paint(painter, nullptr);
  if (pointed_at_.text.empty()) return;
  painter.resetTransform();
  Canvas canvas(painter, Theme::current());
  for (const Hint& part : parts_at(pointed_at_))
    canvas.box(part.area.boundingRect().adjusted(-5, -5, 5, 5), Qt::NoBrush,
               QPen(canvas.theme.good, 2.5, Qt::DotLine), 9);
}

void ViewSurface::resizeEvent(QResizeEvent* /*event*/) { Q_EMIT viewport_changed(); }

void ViewSurface::scroll_by(int notches) {
  if (!frame_) return;
  view_->scroll(notches, *frame_);
  Q_EMIT viewport_changed();
}

void ViewSurface::wheelEvent(QWheelEvent* event) {
  const int turned = event->angleDelta().y() + event->angleDelta().x();
  if (turned != 0) scroll_by(turned < 0 ? 1 : -1);
}

void ViewSurface::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down)
    return QWidget::keyPressEvent(event);
  scroll_by(event->key() == Qt::Key_Down ? 1 : -1);
}

void ViewSurface::mousePressEvent(QMouseEvent* event) {
  if (!frame_) return;
  view_->click(event->position() / zoom(), QSizeF(size()) / zoom(), *frame_);
  Q_EMIT viewport_changed();
}

void ViewSurface::mouseMoveEvent(QMouseEvent* event) { mousePressEvent(event); }

ViewCard::ViewCard() : Card(" "), surface(new ViewSurface) { body()->addWidget(surface, 1); }

void ViewCard::set_structure(const core::Structure& structure) {
  set_heading(qt(structure.title));
  set_corner({});
  surface->set_structure(structure);
}

void ViewCard::show_frame(FramePointer frame) {
  surface->show_frame(std::move(frame));
  set_corner(surface->caption());
}

}  // namespace ringside::ui
