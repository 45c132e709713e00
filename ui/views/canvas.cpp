#include "ui/views/canvas.hpp"

#include <algorithm>

#include "ui/text.hpp"
#include "ui/views/shaped_text.hpp"

namespace ringside::ui {

using core::ThreadId;

Canvas::Canvas(QPainter& painter, const Theme& colours, std::vector<Hint>* hints)
    : theme(colours), painter_(painter), hints_(hints) {
  painter_.setRenderHint(QPainter::Antialiasing);
}

void Canvas::text(const QRectF& area, const QString& words, const TextStyle& style) {
  if (words.isEmpty()) return;
  const ShapedText line = ShapedText(words, style.pixels, style.weight).within(area.width() + 1);
  double x = area.left();
  if (style.alignment.testFlag(Qt::AlignRight)) {
    x = area.right() - line.width();
  } else if (!style.alignment.testFlag(Qt::AlignLeft)) {
    x = area.center().x() - line.width() / 2;
  }
  painter_.setPen(style.colour);
  line.draw(painter_, {x, area.center().y()});
}

void Canvas::label(QPointF centre, const QString& words, const TextStyle& style) {
  constexpr double wide = 2000;
  text({centre.x() - wide / 2, centre.y() - 20, wide, 40}, words,
       {style.colour, style.pixels, Qt::AlignCenter, style.weight});
}

void Canvas::paragraph(const QRectF& area, const QString& words, const TextStyle& style) {
  painter_.setFont(text_font(style.pixels, style.weight));
  painter_.setPen(style.colour);
  painter_.drawText(area, static_cast<int>(style.alignment) | Qt::TextWordWrap, words);
}

double Canvas::width_of(const QString& words, int pixels, QFont::Weight weight) {
  return ShapedText(words, pixels, weight).width();
}

void Canvas::box(const QRectF& area, const QBrush& fill, const QPen& outline, double radius) {
  painter_.setBrush(fill);
  painter_.setPen(outline);
  painter_.drawRoundedRect(area, radius, radius);
}

void Canvas::shape(const QPainterPath& path, const QBrush& fill, const QPen& outline) {
  painter_.setBrush(fill);
  painter_.setPen(outline);
  painter_.drawPath(path);
}

void Canvas::line(QPointF from, QPointF to, const QPen& pen) {
  painter_.setPen(pen);
  painter_.drawLine(from, to);
}

void Canvas::arrow(QPointF from, QPointF to, const QColor& colour) {
  const QLineF unit = QLineF(to, from).unitVector();
  const QPointF back(unit.dx() * 7, unit.dy() * 7);
  const QPointF side(-back.y() * 0.6, back.x() * 0.6);
  line(from, to + back, QPen(colour, 1.5));
  QPainterPath tip(to);
  tip.lineTo(to + back + side);
  tip.lineTo(to + back - side);
  shape(tip, colour);
}

void Canvas::hatch(const QRectF& area, const QColor& colour) {
  // Cut to the area by hand, as SVG output ignores clipping.
  constexpr int spacing = 9;
  const QRectF in = area.adjusted(2, 2, -2, -2);
  for (int reach = spacing; reach < in.width() + in.height(); reach += spacing) {
    const double down = std::min<double>(reach, in.height());
    const double along = std::min<double>(reach, in.width());
    line(in.topLeft() + QPointF(reach - down, down), in.topLeft() + QPointF(along, reach - along),
         QPen(colour, 2.5, Qt::SolidLine, Qt::FlatCap));
  }
}

void Canvas::badge(QPointF centre, const core::Identity& thread, double radius, bool frozen) {
  const QColor fill = theme.thread(thread.colour);
  const QRectF area(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
  box(area, fill, frozen ? QPen(theme.bad, 2) : QPen(Qt::NoPen), frozen ? 3 : radius);
  const QString letters = qt(thread.badge);
  const double size = radius * (letters.size() <= 2 ? 0.95 : letters.size() == 3 ? 0.8 : 0.65);
  label(centre, letters, {Theme::ink_on(fill), qRound(size), Qt::AlignCenter, QFont::Bold});
  hint(area, [&] { return qt(thread.name) + (frozen ? ", frozen" : ""); });
}

void Canvas::badges(QPointF first, QPointF stride, const std::vector<ThreadId>& ids,
                    const core::Frame& frame, std::size_t most, double radius) {
  std::vector<const core::ThreadView*> threads;
  for (const ThreadId id : ids) {
    if (const auto* thread = frame.thread(id)) threads.push_back(thread);
  }
  // A frozen thread is the one that the viewer is looking for.
  std::ranges::stable_partition(threads, &core::ThreadView::frozen);
  const std::size_t shown =
      std::min(threads.size(), ids.size() > most ? std::max<std::size_t>(most - 1, 1) : most);
  for (std::size_t i = 0; i < shown; ++i, first += stride)
    badge(first, *threads[i], radius, threads[i]->frozen);
  if (ids.size() > shown && shown < most) {
    label(first, qformat("+{}", ids.size() - shown), {theme.text, 11, {}, QFont::DemiBold});
  }
}

void Canvas::legend(const QRectF& area, const std::vector<Key>& keys) {
  double x = area.left();
  for (const Key& key : keys) {
    const double width = 17 + width_of(key.name, 11);
    if (x + width > area.right()) return;
    box({x, area.center().y() - 6, 12, 12}, key.fill, key.outline, 3);
    text({x + 17, area.top(), width, area.height()}, key.name, {theme.muted, 11, Qt::AlignLeft});
    hint(QRectF(x, area.top(), width, area.height()), key.meaning);
    x += width + 14;
  }
}

std::optional<QPen> emphasis(const Theme& theme, const core::Frame& frame,
                             const std::function<bool(const Label&)>& is_this_part) {
  if (frame.violation && frame.violation->place && is_this_part(*frame.violation->place))
    return QPen(theme.bad, 4);
  if (frame.last_step && is_this_part(frame.last_step->variable)) return QPen(theme.changed, 2.5);
  return std::nullopt;
}

std::optional<QPen> emphasis(const Theme& theme, const core::Frame& frame,
                             std::string_view variable) {
  return emphasis(theme, frame, [variable](const Label& label) { return variable == label.name; });
}

void paint_shared_lock(Canvas& canvas, const QRectF& area, const core::Frame& frame) {
  const auto writer = holders_of(frame, "read-write lock");
  const auto holders = writer.empty() ? holders_of(frame, "read-write lock", true) : writer;
  const char* mode = writer.empty() ? "read lock" : "write lock";
  canvas.box(area, canvas.theme.inset,
             emphasis(canvas.theme, frame, "read-write lock").value_or(Qt::NoPen));
  canvas.text(area.adjusted(8, 0, 0, 0), holders.empty() ? "lock: free" : mode,
              {canvas.theme.text, 12, Qt::AlignLeft});
  canvas.badges({area.right() - 15, area.center().y()}, {-21, 0}, holders, frame, 3, 9.5);
}

QString thread_names(const core::Frame& frame, const std::vector<ThreadId>& ids) {
  constexpr qsizetype most = 6;
  QStringList names;
  for (const ThreadId id : ids) {
    const auto* thread = frame.thread(id);
    if (thread != nullptr && names.size() < most) names << qt(thread->name);
  }
  if (std::ssize(ids) > names.size()) names << qformat("{} more", std::ssize(ids) - names.size());
  return names.join(", ");
}

std::vector<ThreadId> holders_of(const core::Frame& frame, std::string_view lock, bool shared) {
  std::vector<ThreadId> ids;
  for (const core::ThreadView& thread : frame.threads) {
    for (const core::LockView& held : thread.locks) {
      if (held.name == lock && held.shared == shared) ids.push_back(thread.id);
    }
  }
  return ids;
}

}  // namespace ringside::ui
