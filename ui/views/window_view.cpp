#include <QImage>
#include <array>
#include <map>

#include "structures/window/window_picture.hpp"
#include "ui/text.hpp"
#include "ui/views/all.hpp"
#include "ui/views/window_geometry.hpp"

namespace ringside::ui {

using core::EntryState;
using core::WindowPicture;

namespace {

const char* name_of(EntryState state) {
  constexpr std::array names{"NULL", "USE", "LOCKED"};
  return names.at(static_cast<std::size_t>(state));
}

class WindowScene {
 public:
  WindowScene(Canvas& canvas, QSizeF size, const core::Frame& frame)
      : canvas_(canvas), frame_(frame), geometry_(size, window_.special_size) {}

  void paint() {
    if (geometry_.has_overview) paint_overview();
    for (std::size_t i = 0; i < shown_; ++i) paint_entry(window_.entries[i], geometry_.card(i));
    paint_markers();
    paint_sizes();
    if (window_.scheme == 1) {
      paint_shared_lock(
          canvas_, {geometry_.legend.right() - 160, geometry_.sizes_top - 32, 158, 26}, frame_);
    }
    canvas_.legend(geometry_.legend,
                   {{"NULL", Qt::NoBrush, QPen(theme_.muted, 1, Qt::DashLine), "Empty."},
                    {"USE", theme_.payload, Qt::NoPen,
                     "Readable. Its count is 1 for the window, and 1 for each reader."},
                    {"LOCKED", theme_.locked, Qt::NoPen,
                     "One thread is changing it. Its badge is above the card."},
                    {"committed", theme_.length, Qt::NoPen,
                     "A value that can slide out, and cannot be overwritten."},
                    {"pending?", Qt::NoBrush, QPen(theme_.length, 1.5),
                     "A value that can be overwritten, and cannot slide out."},
                    {"overwritten", theme_.control, Qt::NoPen,
                     "It lives until its entry slides out, as a reader may hold it."}});
  }

 private:
  [[nodiscard]] bool is_about(const Label& label, std::uint64_t id) const {
    const std::string_view name = label.name;
    if (name == "entry" || name == "chain") return label.index == id % window_.special_size;
    const bool by_id = name == "id" || name == "value" || name == "readers" || name == "unlocked" ||
                       name == "acks";
    return by_id && label.index % window_.special_size == id % window_.special_size;
  }

  void paint_entry(const WindowPicture::Entry& entry, const QRectF& card) {
    const bool empty = entry.state == EntryState::null;
    // In scheme 2 it has left the window, and awaits its clean-up.
    const float opacity = entry.id < window_.start ? 0.45F : 1;
    if (empty) {
      canvas_.box(card, Qt::NoBrush, QPen(faded(theme_.muted, opacity), 1, Qt::DashLine));
    } else {
      canvas_.box(card,
                  faded(entry.state == EntryState::use ? theme_.payload : theme_.locked, opacity));
    }
    if (entry.state == EntryState::locked) canvas_.hatch(card, faded(Qt::black, 0.25F));
    if (const auto pen = emphasis(theme_, frame_,
                                  [&](const Label& label) { return is_about(label, entry.id); })) {
      canvas_.box(card, Qt::NoBrush, *pen);
    }
    const QColor ink = empty ? theme_.muted : opacity < 1 ? theme_.text : theme_.on_fill;
    const QString id =
        entry.id < 10'000 ? QString::number(entry.id) : qformat("…{:03}", entry.id % 1000);
    const int small = card.width() < 56 ? 10 : 12;
    const auto row = [&](double dy) { return QPointF(card.center().x(), card.top() + dy); };
    // The steps speak of slots.
    const bool names_slot = card.width() >= 56 && window_.special_size <= 100;
    if (names_slot)
      canvas_.label(row(30), qformat("slot {}", entry.id % window_.special_size), {ink, 9});
    canvas_.label(row(names_slot ? 14 : 16), id,
                  {ink, id.size() > 3 ? small + 3 : small + 6, {}, QFont::Bold});
    canvas_.label(row(names_slot ? 45 : 39), name_of(entry.state),
                  {ink, small, {}, QFont::DemiBold});
    canvas_.label(row(names_slot ? 60 : 58), qformat("count {}", entry.count), {ink, small});
    canvas_.hint(card, [&] { return explain(entry); }, qformat("entry {}", entry.id));
    paint_threads(entry, card);
    paint_chain(entry, card);
  }

  void paint_threads(const WindowPicture::Entry& entry, const QRectF& card) {
    std::vector<core::ThreadId> ids = entry.pinned_by;
    if (entry.locked_by != core::ThreadId{}) ids.insert(ids.begin(), entry.locked_by);
    const double offset = ids.size() > 1 ? 10.5 : 0;
    canvas_.badges({card.center().x() - offset, card.top() - 14}, {21, 0}, ids, frame_, 2, 10);
  }

  void paint_chain(const WindowPicture::Entry& entry, const QRectF& card) {
    const double pitch =
        std::min(24.0, (geometry_.sizes_top - card.bottom() - 8) /
                           static_cast<double>(std::max<std::size_t>(entry.chain.size(), 1)));
    QRectF pill(card.center().x() - 19, card.bottom() + 7, 38, 17);
    double above = card.bottom();
    for (const WindowPicture::Value& value : entry.chain) {
      const bool newest = &value == &entry.chain.back();
      canvas_.line({pill.center().x(), above}, {pill.center().x(), pill.top()},
                   QPen(theme_.line, 1.2));
      const QColor fill = !newest ? theme_.control : value.pending ? theme_.card : theme_.length;
      canvas_.box(pill, fill, newest && value.pending ? QPen(theme_.length, 1.5) : QPen(Qt::NoPen),
                  8.5);
      const QColor ink = !newest ? theme_.muted : value.pending ? theme_.text : Theme::ink_on(fill);
      // Only a flaw leaves a value in the slot of another id.
      const bool stray = value.id != entry.id;
      canvas_.label(pill.center(),
                    stray ? qformat("id {}", value.id)
                          : qformat("v{}{}", value.version, value.pending ? "?" : ""),
                    {ink, 11, {}, QFont::DemiBold});
      canvas_.hint(pill, [&] {
        return qformat("Value {} of id {}, {}{}.", value.version, value.id,
                       value.pending ? "pending" : "committed", newest ? "" : " and overwritten");
      });
      above = pill.bottom();
      pill.translate(0, pitch);
    }
  }

  [[nodiscard]] QString explain(const WindowPicture::Entry& entry) const {
    QString text = qformat("Id {}, in slot {}: {}, count {}.", grouped(entry.id),
                           entry.id % window_.special_size, name_of(entry.state), entry.count);
    if (entry.locked_by != core::ThreadId{})
      text += "\nLocked by " + thread_names(frame_, {entry.locked_by}) + ".";
    if (!entry.pinned_by.empty())
      text += "\nPinned by " + thread_names(frame_, entry.pinned_by) + ".";
    if (entry.id < window_.start) text += "\nIt has slid out, and awaits its clean-up.";
    return text;
  }

  [[nodiscard]] double edge_of(std::uint64_t id) const {
    const double index = static_cast<double>(id) - static_cast<double>(first_);
    return geometry_.edge(std::clamp(index, 0.0, static_cast<double>(shown_)));
  }

  void paint_markers() {
    std::map<std::uint64_t, QStringList> markers;
    if (window_.scheme == 2) markers[window_.base] << "last_start";
    markers[window_.start] << "start";
    markers[window_.end] << "end";
    double taken_until = -1;
    for (const auto& [id, names] : markers) {
      if (id < first_ || id > first_ + shown_) continue;
      const auto pen =
          emphasis(theme_, frame_, [&](const Label& label) { return names.contains(label.name); });
      const QColor colour = pen ? pen->color() : theme_.text;
      const QString text = names.join(", ");
      const double width = Canvas::width_of(text, 12, QFont::DemiBold);
      const double x = edge_of(id);
      const double left = x + 5 + width > geometry_.legend.right() ? x - 5 - width : x + 5;
      // A name that would run into the one before goes on the line below it.
      const double y = geometry_.cards_top - (left < taken_until ? 38 : 54);
      canvas_.arrow({x, y - 6}, {x, geometry_.cards_top - 3}, colour);
      const QRectF area(left, y - 9, width, 18);
      canvas_.text(area, text, {colour, 12, Qt::AlignLeft, QFont::DemiBold});
      canvas_.hint(area,
                   "start is the lowest id inside, and end is one past the highest that is set. In "
                   "scheme 2 every id below last_start has been cleaned.",
                   "start");
      if (left >= taken_until) taken_until = left + width + 6;
    }
  }

  void paint_sizes() {
    const auto bar = [&](std::uint64_t from, std::uint64_t to, const QColor& colour,
                         const QString& text, const char* part, const char* meaning) {
      const QRectF area(QPointF(edge_of(from) + 3, geometry_.sizes_top),
                        QPointF(edge_of(to) - 3, geometry_.sizes_top + 22));
      if (area.width() <= 0) return;
      canvas_.line(area.topLeft(), area.topRight(), QPen(colour, 2));
      canvas_.text(area.adjusted(-8, 2, 8, 0), text, {colour, 11});
      canvas_.hint(area, meaning, part);
    };
    const std::uint64_t limit = window_.base + window_.common_size;
    bar(window_.base, limit, theme_.muted, "common: " + grouped(window_.common_size), "common",
        "The ids that an ordinary set may use.");
    bar(limit, window_.base + window_.special_size, theme_.good,
        "reserved: " + grouped(window_.special_size - window_.common_size), "reserve",
        "Only set_special may use these, so that a new leader can write its sync barrier into a "
        "full window.");
  }

  void paint_overview() {
    const QRectF& area = geometry_.overview;
    QImage image(static_cast<int>(window_.samples.size()), 1, QImage::Format_RGB32);
    for (int i = 0; const WindowPicture::Sample& sample : window_.samples) {
      const QColor in_use = sample.pending ? theme_.length : theme_.payload;
      const QColor colour = sample.state == EntryState::null  ? theme_.inset
                            : sample.state == EntryState::use ? in_use
                                                              : theme_.locked;
      image.setPixel(i++, 0, colour.rgb());
    }
    canvas_.painter().drawImage(area, image);
    const auto x_of = [&](std::uint64_t id) {
      const double index = static_cast<double>(id) - static_cast<double>(window_.base);
      return area.left() +
             area.width() * std::clamp(index / static_cast<double>(window_.special_size), 0.0, 1.0);
    };
    canvas_.box(area, Qt::NoBrush, QPen(theme_.line), 0);
    canvas_.line({x_of(window_.base + window_.common_size), area.bottom() + 3},
                 {area.right(), area.bottom() + 3}, QPen(theme_.good, 2));
    for (const std::uint64_t id : window_.held_ids) {
      canvas_.line({x_of(id), area.top()}, {x_of(id), area.bottom()}, QPen(theme_.thread(4), 2));
    }
    canvas_.arrow({x_of(window_.end), area.bottom() + 11}, {x_of(window_.end), area.bottom() + 1},
                  theme_.text);
    canvas_.box({QPointF(x_of(first_) - 1, area.top() - 2),
                 QPointF(x_of(first_ + shown_) + 2, area.bottom() + 2)},
                Qt::NoBrush, QPen(theme_.text, 1.5), 2);
    const QRectF title(area.left(), 0, area.width(), 16);
    const QString sampled =
        window_.sample_stride > 1 ? qformat(", one in {} drawn", window_.sample_stride) : "";
    canvas_.text(title, qformat("All {} entries{}", grouped(window_.special_size), sampled),
                 {theme_.muted, 11, Qt::AlignLeft});
    canvas_.text(title, "click or scroll to look closer", {theme_.muted, 11, Qt::AlignRight});
    canvas_.hint(
        area,
        "The frame is the part shown below, the arrow is end, and each bright line is an entry "
        "that a thread holds.");
  }

  Canvas& canvas_;
  const Theme& theme_ = canvas_.theme;
  const core::Frame& frame_;
  const WindowPicture& window_ = frame_.picture_as<WindowPicture>();
  WindowGeometry geometry_;
  std::size_t shown_ = std::min<std::size_t>(window_.entries.size(), geometry_.cards);
  std::uint64_t first_ = window_.entries.front().id;
};

/// A card for each entry in view, with an overview of them all if there are more.
struct WindowView final : View {
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override {
    WindowScene(canvas, size, frame).paint();
  }

  QString caption(const core::Frame& frame) const override {
    constexpr std::array guards{"a read-write lock", "entry states and last_start",
                                "entry states alone"};
    const auto& window = frame.picture_as<WindowPicture>();
    return qformat("scheme {}: {} · start {} · end {}", window.scheme,
                   guards.at(static_cast<std::size_t>(window.scheme - 1)), grouped(window.start),
                   grouped(window.end));
  }

  core::Viewport viewport(QSizeF size) const override {
    return {first_, WindowGeometry::cards_for(size)};
  }

  void scroll(int notches, const core::Frame& frame) override {
    const auto& window = frame.picture_as<WindowPicture>();
    const auto first = static_cast<std::int64_t>(window.entries.front().id - window.base);
    first_ =
        static_cast<std::uint64_t>(std::max<std::int64_t>(0, first + std::int64_t{2} * notches));
  }

  void click(QPointF point, QSizeF size, const core::Frame& frame) override {
    const auto& window = frame.picture_as<WindowPicture>();
    const WindowGeometry geometry(size, window.special_size);
    if (!geometry.has_overview || !geometry.overview.adjusted(0, -6, 0, 10).contains(point)) return;
    const double share = (point.x() - geometry.overview.left()) / geometry.overview.width();
    const double middle = share * static_cast<double>(window.special_size);
    first_ =
        static_cast<std::uint64_t>(std::max(0.0, middle - static_cast<double>(geometry.cards) / 2));
  }
};

}  // namespace

std::unique_ptr<View> make_window_view() { return std::make_unique<WindowView>(); }

}  // namespace ringside::ui
