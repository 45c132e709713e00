#include "structures/log/log_picture.hpp"
#include "structures/notify/notify_picture.hpp"
#include "ui/text.hpp"
#include "ui/views/all.hpp"
#include "ui/views/ring_parts.hpp"

namespace ringside::ui {

using core::LogPicture;

namespace {

struct LogGeometry {
  explicit LogGeometry(QSizeF size)
      : window(0, 14, size.width() * 0.57, std::max(205.0, size.height() - 118)),
        queue(0, window.bottom() + 24, window.width(), 38),
        leader(0, queue.bottom() + 4, size.width(), size.height() - queue.bottom() - 4),
        ring(window.right() + 6, 14, size.width() - window.width() - 6, queue.bottom() - 14) {}

  QRectF window;
  QRectF queue;
  QRectF leader;
  QRectF ring;
};

void paint_commits(Canvas& canvas, const QRectF& area, const core::Frame& frame,
                   const core::NotifyPicture& queue) {
  const Theme& theme = canvas.theme;
  const QRectF fifo = area.adjusted(2, 0, -120, 0);
  canvas.box(fifo, theme.inset, emphasis(theme, frame, "queue lock").value_or(QPen(theme.line)));
  canvas.hint(fifo, "Each commit is announced here, in order. The listener writes it to the ring.");
  QRectF pill(fifo.right() - 42, fifo.top() + 6, 38, fifo.height() - 12);
  const auto paint_pill = [&](const QRectF& at, const core::Announcement& event,
                              const QColor& fill) {
    canvas.box(at, fill);
    // The state counts commits from 1, and ids begin at 0.
    canvas.text(at, QString::number((event.state - 1) % 1000),
                {Theme::ink_on(fill), 12, Qt::AlignCenter, QFont::DemiBold});
  };
  for (auto event = queue.fifo.begin(); event != queue.fifo.end() && pill.left() > fifo.left();
       ++event, pill.translate(-41, 0)) {
    paint_pill(pill, *event, theme.length);
  }
  if (queue.fifo.empty()) canvas.text(fifo, "no commit is waiting", {theme.muted, 11});
  const double y = area.center().y();
  canvas.arrow({fifo.right() + 2, y}, {area.right() + 6, y}, theme.muted);
  if (queue.batch_left == 0)
    return canvas.label({fifo.right() + 58, y - 10}, "listener", {theme.muted, 11});
  canvas.badges({fifo.right() + 26, y}, {}, {queue.owner}, frame, 1);
  paint_pill({fifo.right() + 48, pill.top(), pill.width(), pill.height()}, queue.delivering,
             theme.payload);
}

/// On the left the window, and under it the queue and the leader; on the right the ring.
struct LogView final : View {
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override {
    const auto& log = frame.picture_as<LogPicture>();
    const LogGeometry geometry(size);
    const Theme& theme = canvas.theme;
    const auto title = [&](const QRectF& area, const char* text) {
      canvas.text({area.left() + 2, area.top() - 17, area.width(), 18}, text,
                  {theme.muted, 12, Qt::AlignLeft, QFont::DemiBold});
    };
    title(geometry.window, "1. Sliding window: entries in flight");
    title(geometry.queue, "2. Notify queue: commits, in order");
    title(geometry.ring, "3. Ring: what readers follow");

    core::Frame part = frame;
    part.picture = log.window;
    canvas.painter().translate(geometry.window.topLeft());
    make_window_view()->paint(canvas, geometry.window.size(), part);
    canvas.painter().translate(-geometry.window.topLeft());
    paint_commits(canvas, geometry.queue, frame,
                  dynamic_cast<const core::NotifyPicture&>(*log.queue));
    const auto& ring = dynamic_cast<const core::RingPicture&>(*log.ring);
    paint_band({canvas, RingGeometry::band_in(geometry.ring, ring.capacity), frame, ring});

    constexpr std::array states{
        "the leader is established.",
        "a new leader. Nothing is acknowledged until it has written its sync barrier.",
        "the new leader has no room for its sync barrier, so nothing can commit, and nothing will "
        "make room."};
    canvas.paragraph(
        geometry.leader,
        qformat("Term {}: {}", log.term, states.at(static_cast<std::size_t>(log.leader))),
        {log.leader == LogPicture::Leader::established ? theme.muted : theme.bad, 12,
         Qt::AlignLeft | Qt::AlignVCenter, QFont::DemiBold});
  }

  QString caption(const core::Frame& frame) const override {
    return qformat("a workload, not consensus · {} committed", grouped(frame.counter("committed")));
  }

  core::Viewport viewport(QSizeF size) const override {
    return make_window_view()->viewport(LogGeometry(size).window.size());
  }

  [[nodiscard]] double least_width() const override { return 620; }
};

}  // namespace

std::unique_ptr<View> make_log_view() { return std::make_unique<LogView>(); }

}  // namespace ringside::ui
