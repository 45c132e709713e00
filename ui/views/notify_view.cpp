#include <array>

#include "structures/notify/notify_picture.hpp"
#include "ui/text.hpp"
#include "ui/views/all.hpp"

namespace ringside::ui {

using core::Announcement;
using core::NotifyPicture;
using core::ThreadId;

namespace {

constexpr double pill_pitch = 31;

/// The columns of the picture.
struct NotifyGeometry {
  explicit NotifyGeometry(QSizeF size)
      : legend(0, size.height() - 18, size.width(), 18),
        producers(0, 22, 84, size.height() - 48),
        listeners(size.width() - std::max(140.0, size.width() * 0.27), 22,
                  std::max(140.0, size.width() * 0.27) - 2, producers.height()),
        owner(listeners.left() - 46, producers.center().y()),
        fifo(QPointF(producers.right() + 22, owner.y() - 24),
             QPointF(owner.x() - 36, owner.y() + 24)),
        module(fifo.left(), fifo.top() - 104, std::min(fifo.width(), 200.0), 58) {}

  [[nodiscard]] std::uint64_t pills() const {
    return static_cast<std::uint64_t>(std::max(1.0, (fifo.width() - 8) / pill_pitch));
  }

  /// The rows of a column, centred on the FIFO. If there is no room for all, the last row is left
  /// for saying how many more there are.
  struct Rows {
    Rows(const QRectF& column, std::size_t count, double least, double most)
        : shown(std::min(count, static_cast<std::size_t>(column.height() / least))),
          hidden(count - shown) {
      const auto rows = static_cast<double>(std::max<std::size_t>(shown, 1));
      const double pitch = std::min(most, column.height() / rows);
      first = {column.left(), column.center().y() - pitch * rows / 2, column.width(), pitch};
      if (hidden > 0 && shown > 0) {
        --shown;
        ++hidden;
      }
    }
    [[nodiscard]] QRectF operator[](std::size_t row) const {
      return first.translated(0, first.height() * static_cast<double>(row));
    }

    std::size_t shown;
    std::size_t hidden;
    QRectF first;
  };

  QRectF legend;
  QRectF producers;
  QRectF listeners;
  QPointF owner;
  QRectF fifo;
  QRectF module;
};

class NotifyScene {
 public:
  NotifyScene(Canvas& canvas, QSizeF size, const core::Frame& frame)
      : canvas_(canvas), frame_(frame), geometry_(size) {}

  void paint() {
    paint_producers();
    paint_module();
    paint_fifo();
    paint_listeners();
    paint_owner();
    canvas_.legend(geometry_.legend,
                   {{"event: the new state", theme_.control, QPen(theme_.thread(1), 1.5),
                     "Its outline has its producer's colour. A dot is news of no change."},
                    {"being heard", theme_.payload, Qt::NoPen,
                     "The owner is running this listener's callback."},
                    {"last step", Qt::NoBrush, QPen(theme_.changed, 2),
                     "What the last step read or changed."}});
  }

 private:
  void heading(const QRectF& column, const QString& text) {
    canvas_.text({column.left(), 0, column.width(), 18}, text, {theme_.muted, 11, Qt::AlignLeft});
  }

  void paint_event(const QRectF& area, const Announcement& event) {
    const auto* producer = frame_.thread(event.producer);
    canvas_.box(area, theme_.control,
                QPen(producer ? theme_.thread(producer->colour) : theme_.muted, 1.5), 5);
    const QString text =
        event.state < 1000 ? QString::number(event.state) : qformat("…{:02}", event.state % 100);
    canvas_.label(area.center(), event.state == 0 ? "•" : text,
                  {theme_.text, text.size() > 2 ? 10 : 12, {}, QFont::DemiBold});
    canvas_.hint(area, [&] {
      return qformat(
          "Event {}, pushed by {}{}", grouped(event.serial),
          producer ? qt(producer->name) : "a thread that has gone",
          event.state == 0 ? "." : qformat(": the state became {}.", grouped(event.state)));
    });
  }

  [[nodiscard]] QString doing(const core::ThreadView& thread) const {
    if (thread.frozen) return "frozen";
    if (thread.id == queue_.owner) return "owner";
    if (thread.id == queue_.holder) return "holds";
    if (thread.state == engine::ThreadReport::State::waiting) return "waits";
    return thread.id == queue_.home ? "home" : "";
  }

  void paint_producers() {
    heading(geometry_.producers, "Producers");
    const NotifyGeometry::Rows rows(geometry_.producers, frame_.threads.size(), 26, 46);
    for (std::size_t i = 0; i < rows.shown; ++i) {
      const core::ThreadView& thread = frame_.threads[i];
      const QRectF row = rows[i];
      const QString word = doing(thread);
      const double from = row.left() + 30 + (word.isEmpty() ? 0 : 42);
      canvas_.line({from, row.center().y()}, {row.right() - 8, row.center().y()},
                   QPen(theme_.line));
      canvas_.line({row.right() - 8, row.center().y()},
                   {geometry_.fifo.left(), geometry_.owner.y()}, QPen(theme_.line));
      canvas_.badge({row.left() + 13, row.center().y()}, thread, 12, thread.frozen);
      canvas_.text(
          row.adjusted(30, 0, 0, 0), word,
          {word == "owner" ? theme_.text : theme_.bad, 11, Qt::AlignLeft, QFont::DemiBold});
      canvas_.hint(row, [&] { return qt(thread.name + ": " + thread.status); });
    }
    if (rows.hidden > 0)
      canvas_.text(rows[rows.shown], qformat("+{} more", rows.hidden),
                   {theme_.muted, 11, Qt::AlignLeft});
  }

  void paint_module() {
    const QRectF& area = geometry_.module;
    auto pen = emphasis(theme_, frame_, "module lock");
    if (!pen) pen = emphasis(theme_, frame_, "state");
    canvas_.box(area, theme_.inset, pen.value_or(QPen(theme_.line)));
    const auto holder = holders_of(frame_, "module lock");
    canvas_.text({area.left() + 10, area.top() + 5, area.width() - 20, 18},
                 holder.empty() ? "Module" : "Module, locked", {theme_.muted, 11, Qt::AlignLeft});
    canvas_.text({area.left() + 10, area.top() + 24, area.width() - 44, 28},
                 "state " + grouped(queue_.module_state),
                 {theme_.text, 18, Qt::AlignLeft, QFont::Bold});
    canvas_.badges({area.right() - 20, area.center().y()}, {}, holder, frame_, 1, 12);
    canvas_.arrow({area.left() + 24, area.bottom() + 2},
                  {area.left() + 24, geometry_.fifo.top() - 3}, theme_.muted);
    canvas_.text({area.left() + 32, area.bottom(), 160, geometry_.fifo.top() - area.bottom()},
                 "push", {theme_.muted, 11, Qt::AlignLeft});
    canvas_.hint(area.adjusted(0, 0, -36, 0),
                 "Producers change the state under the module lock, and push an event before they "
                 "unlock.",
                 "module");
  }

  void paint_fifo() {
    const QRectF& area = geometry_.fifo;
    auto pen = emphasis(theme_, frame_, "fifo");
    if (!pen) pen = emphasis(theme_, frame_, "queue lock");
    canvas_.box(area, theme_.inset, pen.value_or(QPen(theme_.line)), 8);
    const bool overflows = queue_.waiting > geometry_.pills();
    const std::size_t shown =
        std::min<std::size_t>(queue_.fifo.size(), geometry_.pills() - (overflows ? 1 : 0));
    QRectF pill(area.right() - pill_pitch - 2, area.top() + 8, pill_pitch - 4, area.height() - 16);
    for (std::size_t i = 0; i < shown; ++i, pill.translate(-pill_pitch, 0))
      paint_event(pill, queue_.fifo[i]);
    if (queue_.waiting > shown) canvas_.label(pill.center(), "…", {theme_.text, 14});
    if (queue_.waiting == 0) canvas_.label(area.center(), "empty", {theme_.muted, 12});

    QRectF row(area.left(), area.bottom() + 6, area.width() + 20, 18);
    const QString bound =
        queue_.capacity == NotifyOptions::unbounded ? "" : " of " + grouped(queue_.capacity);
    const bool full = queue_.waiting >= queue_.capacity;
    canvas_.text(row, qformat("FIFO: {}{}{}", grouped(queue_.waiting), bound, full ? ", full" : ""),
                 {full ? theme_.bad : theme_.text, 12, Qt::AlignLeft, QFont::DemiBold});
    canvas_.badges({area.right() - 12, row.center().y() + 2}, {}, holders_of(frame_, "queue lock"),
                   frame_, 1, 9.5);
    if (queue_.totals.refused > 0) {
      row.translate(0, 18);
      canvas_.text(row, grouped(queue_.totals.refused) + " refused",
                   {full ? theme_.bad : theme_.muted, 12, Qt::AlignLeft});
    }
    std::vector<ThreadId> waiting;
    for (const core::ThreadView& thread : frame_.threads) {
      if (thread.waits_for("wake")) waiting.push_back(thread.id);
    }
    if (waiting.empty()) return;
    row.moveTop(area.bottom() + 50);
    canvas_.text(row, "Waiting for dispatch", {theme_.muted, 11, Qt::AlignLeft});
    canvas_.badges({row.left() + 12, row.bottom() + 14}, {25, 0}, waiting, frame_,
                   static_cast<std::size_t>(area.width() / 25));
  }

  void paint_owner() {
    const QPointF centre = geometry_.owner;
    const QRectF seat(centre - QPointF(21, 21), QSizeF(42, 42));
    // A wait for dispatch is a wait for the owner, and so is one for a lock that its callback
    // takes.
    const auto pen = emphasis(theme_, frame_, [](const Label& label) {
      return QStringList{"owner", "wake", "callback", "user's lock"}.contains(label.name);
    });
    const bool held = queue_.holder != ThreadId{};
    const auto* thread = frame_.thread(held ? queue_.holder : queue_.owner);
    canvas_.arrow({geometry_.fifo.right(), centre.y()}, {seat.left() - 1, centre.y()},
                  theme_.muted);
    canvas_.box(seat, theme_.card, pen.value_or(QPen(theme_.muted, 1, Qt::DashLine)), 21);
    if (thread != nullptr) canvas_.badge(centre, *thread, 16, thread->frozen);
    const char* role = held ? "hold" : queue_.owner == ThreadId{} ? "no owner" : "owner";
    canvas_.label(centre + QPointF(0, 33), role, {held ? theme_.bad : theme_.muted, 11});
    canvas_.hint(seat,
                 "The one thread that is dispatching. It calls the listeners with no lock held.",
                 "owner");
    if (queue_.batch_left == 0 || queue_.owner == ThreadId{}) return;
    paint_event({centre.x() - 14, seat.top() - 34, 28, 28}, queue_.delivering);
    if (queue_.batch_left > 1) {
      canvas_.label({centre.x(), seat.top() - 44},
                    "+" + short_number(static_cast<double>(queue_.batch_left - 1)),
                    {theme_.muted, 11});
    }
  }

  void paint_listeners() {
    heading(geometry_.listeners, "Listeners, and what they heard");
    const NotifyGeometry::Rows rows(geometry_.listeners, queue_.listeners.size(), 26, 68);
    for (std::size_t i = 0; i < rows.shown; ++i)
      paint_listener(queue_.listeners[i], rows[i].adjusted(0, 2, 0, -2));
    if (rows.hidden > 0)
      canvas_.text(rows[rows.shown], qformat("+{} more", rows.hidden), {theme_.muted, 11});
  }

  void paint_listener(const NotifyPicture::ListenerView& listener, const QRectF& area) {
    const bool hearing = listener.called_by != ThreadId{};
    const auto* caller = frame_.thread(listener.called_by);
    const QPointF door(area.left(), area.center().y());
    if (listener.registered || hearing)
      canvas_.line(geometry_.owner, door,
                   caller ? QPen(theme_.thread(caller->colour), 2.5) : QPen(theme_.line));
    const auto pen = emphasis(theme_, frame_, [&](const Label& label) {
      const std::string_view name = label.name;
      return (name == "listener" && label.index == listener.index) || (name == "hears" && hearing);
    });
    canvas_.box(
        area, hearing ? theme_.payload : theme_.inset,
        pen.value_or(QPen(theme_.line, 1, listener.registered ? Qt::SolidLine : Qt::DashLine)));
    const bool roomy = area.height() >= 48;
    const QRectF title(area.left() + 8, area.top(), area.width() - 16, roomy ? 26 : area.height());
    const char* condition = listener.destroyed     ? "destroyed"
                            : !listener.registered ? "removed"
                            : listener.slow        ? "slow"
                                                   : nullptr;
    const QString corner =
        condition != nullptr ? condition : short_number(static_cast<double>(listener.heard));
    const QColor ink = hearing ? theme_.on_fill : theme_.text;
    canvas_.text(title.adjusted(0, 0, -Canvas::width_of(corner, 11) - 6, 0), qt(listener.name),
                 {ink, 12, Qt::AlignLeft, QFont::DemiBold});
    canvas_.text(title, corner,
                 {hearing                ? ink
                  : condition != nullptr ? theme_.bad
                                         : theme_.muted,
                  11, Qt::AlignRight});
    canvas_.hint(
        area,
        [&] { return qformat("{} has heard {} events.", listener.name, grouped(listener.heard)); },
        "listener");
    if (!roomy) return;
    const auto room = static_cast<std::size_t>(title.width() / pill_pitch);
    QRectF pill(title.left(), title.bottom(), pill_pitch - 4, std::min(26.0, area.height() - 32));
    for (const Announcement& event :
         std::span(listener.latest).last(std::min(room, listener.latest.size()))) {
      paint_event(pill, event);
      pill.translate(pill_pitch, 0);
    }
  }

  Canvas& canvas_;
  const Theme& theme_ = canvas_.theme;
  const core::Frame& frame_;
  const NotifyPicture& queue_ = frame_.picture_as<NotifyPicture>();
  NotifyGeometry geometry_;
};

/// From left to right: the producers, the FIFO, the owner and the listeners.
struct NotifyView final : View {
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override {
    NotifyScene(canvas, size, frame).paint();
  }

  QString caption(const core::Frame& frame) const override {
    constexpr std::array promises{"exit: ordered and serial", "wait: delivered on return",
                                  "gate: real-time"};
    const auto& queue = frame.picture_as<NotifyPicture>();
    return qformat("{} · {} pushed", promises.at(static_cast<std::size_t>(queue.strategy)),
                   grouped(queue.totals.pushed));
  }

  core::Viewport viewport(QSizeF size) const override { return {{}, NotifyGeometry(size).pills()}; }
};

}  // namespace

std::unique_ptr<View> make_notify_view() { return std::make_unique<NotifyView>(); }

}  // namespace ringside::ui
