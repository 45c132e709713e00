#include "ui/views/memory_picture.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "ui/text.hpp"

namespace ringside::ui {

namespace {

using Memory = core::MemoryView;

constexpr double name_width = 78;
constexpr double variable_height = 55;
constexpr double store_height = 23;
constexpr double gap = 13;
constexpr double marker_radius = 8.5;
constexpr double most_zoom = 1.6;
constexpr std::size_t most_markers = 4;

double stride_of(const Memory::Variable& variable, std::size_t threads) {
  double width =
      std::max(30.0, 2 * marker_radius * static_cast<double>(std::min(threads, most_markers)));
  for (const Memory::Store& store : variable.stores)
    width = std::max(width, Canvas::width_of(qt(store.value), 12, QFont::Medium) + 14);
  return width + gap;
}

QString about(const Memory::Store& store, const core::Frame& frame) {
  if (store.step == 0) return qformat("{}: the value before any thread began.", store.value);
  return qformat("{}: {} by {} at step {}, with {} order.", store.value,
                 store.is_update ? "an update of the store before it, made" : "stored",
                 frame.thread(store.thread)->name, store.step, engine::name_of(store.order));
}

class Row {
 public:
  Row(Canvas& canvas, const core::Frame& frame, const Memory::Variable& variable, QPointF corner)
      : canvas_(canvas),
        frame_(frame),
        variable_(variable),
        corner_(corner),
        stride_(stride_of(variable, frame.threads.size())) {}

  void paint(double slide) {
    const Theme& theme = canvas_.theme;
    canvas_.text({corner_, QSizeF(name_width - 14, store_height)}, qt(variable_.name),
                 {theme.text, 12, Qt::AlignRight, QFont::DemiBold});
    if (variable_.left_out > 0)
      canvas_.label({box_at(0).left() - 7, box_at(0).center().y()}, "…", {theme.muted, 11});
    for (std::size_t i = 0; i < variable_.stores.size(); ++i) paint_store(i);
    for (std::size_t i = 0; i < std::min(variable_.markers.size(), most_markers); ++i)
      paint_marker(i, slide);
  }

 private:
  [[nodiscard]] QRectF box_at(double place) const {
    return {corner_.x() + name_width + place * stride_, corner_.y(), stride_ - gap, store_height};
  }

  void paint_store(std::size_t index) {
    const Theme& theme = canvas_.theme;
    const Memory::Store& store = variable_.stores[index];
    const QRectF box = box_at(static_cast<double>(index));
    const bool is_dead =
        std::ranges::all_of(variable_.markers, [&](auto each) { return each.store > index; });
    const bool was_read_stale = std::ranges::contains(variable_.read_stale, index);
    const QColor colour =
        store.step == 0 ? theme.line : theme.thread(frame_.thread(store.thread)->colour);
    if (index > 0) {
      canvas_.line({box.left() - gap, box.center().y()}, {box.left(), box.center().y()},
                   QPen(store.is_update ? colour : theme.line, store.is_update ? 4 : 1));
    }
    canvas_.box(box, faded(colour, is_dead ? 0.08F : 0.3F),
                QPen(faded(colour, is_dead ? 0.4F : 1), 1.2), 5);
    if (was_read_stale || variable_.just_used == index) {
      canvas_.box(box.adjusted(-2, -2, 2, 2), Qt::NoBrush,
                  QPen(was_read_stale ? theme.bad : theme.changed, 2.2), 6);
    }
    canvas_.label(box.center(), qt(store.value),
                  {is_dead ? theme.muted : theme.text, 12, {}, QFont::Medium});
    if (was_read_stale) {
      const QRectF tag(box.center().x() - 17, box.top() - 10, 34, 12);
      canvas_.box(tag, theme.bad, Qt::NoPen, 4);
      canvas_.label(tag.center(), "stale", {Theme::ink_on(theme.bad), 10, {}, QFont::DemiBold});
    }
    canvas_.hint(box, [&] {
      return about(store, frame_) +
             (was_read_stale ? " It was read when there was a newer one." : "") +
             (is_dead ? " No thread can read it any more." : "");
    });
  }

  void paint_marker(std::size_t index, double slide) {
    const Memory::Marker& marker = variable_.markers[index];
    const core::ThreadView& thread = *frame_.thread(marker.thread);
    const auto centre_at = [&](double place) {
      return box_at(place).bottomLeft() +
             QPointF(marker_radius * (2 * static_cast<double>(index) + 1), marker_radius + 2);
    };
    const auto from = static_cast<double>(marker.was_at);
    const QPointF centre = centre_at(std::lerp(from, static_cast<double>(marker.store), slide));
    if (centre.x() - centre_at(from).x() > 2 * marker_radius) {
      canvas_.arrow(centre_at(from), centre - QPointF(marker_radius, 0),
                    canvas_.theme.thread(thread.colour));
    }
    canvas_.badge(centre, thread, marker_radius);
    canvas_.hint(QRectF(centre, QSizeF())
                     .adjusted(-marker_radius, -marker_radius, marker_radius, marker_radius),
                 [&] {
                   return qformat(
                       "{} knows of this store, and so can read no older one. It need not see "
                       "any to the right.",
                       thread.name);
                 });
  }

  Canvas& canvas_;
  const core::Frame& frame_;
  const Memory::Variable& variable_;
  QPointF corner_;
  double stride_;
};

}  // namespace

void paint_memory(Canvas& canvas, const QRectF& area, const core::Frame& frame, double slide) {
  const std::span variables(frame.memory.variables);
  if (variables.empty()) {
    return canvas.paragraph(
        area, "Each atomic will appear here once a thread has used it, with all its stores.",
        {canvas.theme.muted, 13});
  }
  const auto width_of = [&](std::span<const Memory::Variable> column) {
    double width = 0;
    for (const Memory::Variable& each : column) {
      width = std::max(width, name_width + stride_of(each, frame.threads.size()) *
                                               static_cast<double>(each.stores.size()));
    }
    return width;
  };
  // In one column or two, whichever lets it be larger.
  const auto zoom_for = [&](std::size_t rows) {
    const double width = width_of(variables.first(rows)) + width_of(variables.subspan(rows));
    return std::min({area.width() / width,
                     area.height() / (static_cast<double>(rows) * variable_height), most_zoom});
  };
  const std::size_t half = (variables.size() + 1) / 2;
  const std::size_t rows = zoom_for(half) > zoom_for(variables.size()) ? half : variables.size();
  const double width = width_of(variables.first(rows));
  QPainter& painter = canvas.painter();
  painter.save();
  painter.translate(area.topLeft());
  painter.scale(zoom_for(rows), zoom_for(rows));
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const QPointF corner(i < rows ? 0 : width,
                         10 + static_cast<double>(i % rows) * variable_height);
    Row(canvas, frame, variables[i], corner).paint(slide);
  }
  painter.restore();
}

QString memory_in_words(const core::Frame& frame) {
  QString words;
  for (const Memory::Variable& variable : frame.memory.variables) {
    QStringList values;
    for (const Memory::Store& store : variable.stores) values << qt(store.value);
    words += qformat("{} has had {}. ", variable.name, values.join(", "));
    for (const Memory::Marker& marker : variable.markers) {
      if (marker.store + 1 < variable.stores.size())
        words += qformat("{} may still read {}. ", frame.thread(marker.thread)->name,
                         variable.stores[marker.store].value);
    }
  }
  return words.trimmed();
}

}  // namespace ringside::ui
