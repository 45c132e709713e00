#include <algorithm>

#include "ui/text.hpp"
#include "ui/views/all.hpp"
#include "ui/views/ring_parts.hpp"

namespace ringside::ui {

using core::RingPicture;

namespace {

constexpr double lag_row_height = 25;

/// Returns the top of the room that is left.
double paint_guard(const RingScene& scene) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  QRectF row(geometry.side.topLeft(), QSizeF(geometry.side.width(), lag_row_height));
  paint_shared_lock(canvas, row.adjusted(0, -2, -2, 2), frame);
  canvas.hint(
      row.adjusted(0, 0, -70, 0),
      [&] {
        return QString(
            scene.ring.guard == Guard::rwlock
                ? "The writer holds the write lock for each write, and a reader the read "
                  "lock for each batch."
                : "Readers share this lock, but only a resize waits for it.");
      },
      "lock");
  if (ring.guard == Guard::rwlock) return row.bottom() + 10;

  row.translate(0, lag_row_height + 6);
  const auto flag = [&](const char* name, bool set, double left, const char* meaning) {
    const QRectF area(left, row.top(), row.width() / 2 - 3, 22);
    scene.canvas.box(area, set ? theme.locked : theme.inset);
    scene.canvas.text(area, qformat("{} {}", name, set ? 1 : 0),
                      {set ? theme.on_fill : theme.muted, 11, Qt::AlignCenter, QFont::DemiBold});
    scene.canvas.hint(area, meaning);
  };
  flag("BUSY", ring.busy, row.left(),
       "A reader is choosing its position, so the head must not move.");
  flag("DIRTY", ring.dirty, row.center().x() + 3,
       "A reader has attached since the writer last began a scan.");
  return row.bottom() + 4;
}

/// The readers that are furthest behind, if there is no room for all.
void paint_lags(const RingScene& scene, double top) {
  const auto& [canvas, geometry, frame, ring] = scene;
  const Theme& theme = canvas.theme;
  std::map<core::ThreadId, std::uint64_t> lags;
  for (const auto& barrier : ring.barriers) {
    for (const auto id : barrier.readers)
      lags.emplace(id, ring.tail - std::min(barrier.at, ring.tail));
  }
  std::erase_if(lags, [&](const auto& lag) { return scene.frame.thread(lag.first) == nullptr; });
  std::vector<std::pair<core::ThreadId, std::uint64_t>> rows(lags.begin(), lags.end());
  const double bottom = geometry.side.bottom() - 54;
  const auto room = static_cast<std::size_t>(std::max(1.0, (bottom - top) / lag_row_height - 1));
  QRectF row(geometry.side.left(), top, geometry.side.width(), lag_row_height);
  const QString heading =
      rows.size() > room ? qformat("Furthest behind, of {}", rows.size()) : "Lag";
  canvas.text(row, rows.empty() ? "No reader is attached" : heading,
              {theme.muted, 11, Qt::AlignLeft});
  if (rows.size() > room) {
    std::ranges::stable_sort(rows, std::greater(), &decltype(rows)::value_type::second);
    rows.resize(room);
  }
  for (const auto& [id, lag] : rows) {
    row.translate(0, lag_row_height);
    const core::ThreadView& thread = *frame.thread(id);
    canvas.badge({row.left() + 10, row.center().y()}, thread, 10, thread.frozen);
    QRectF bar(row.left() + 26, row.center().y() - 4, row.width() - 86, 8);
    canvas.box(bar, theme.inset, Qt::NoPen, 4);
    bar.setWidth(bar.width() *
                 std::min(1.0, static_cast<double>(lag) / static_cast<double>(ring.capacity)));
    if (lag > 0) canvas.box(bar, theme.thread(thread.colour), Qt::NoPen, 4);
    canvas.text(row, bytes_text(lag), {theme.text, 11, Qt::AlignRight});
  }
}

/// A file has counts, and no threads to go with them.
void paint_counts(const RingScene& scene) {
  constexpr qsizetype most_lines = 8;
  QStringList lines{scene.ring.barriers.empty() ? "No reader is attached" : "Readers"};
  for (const auto& barrier : scene.ring.barriers) {
    if (lines.size() <= most_lines)
      lines << qformat("RC {}: {} behind", barrier.count, bytes_text(scene.ring.tail - barrier.at));
  }
  scene.canvas.paragraph(scene.geometry.side, lines.join('\n'),
                         {scene.canvas.theme.text, 12, Qt::AlignLeft | Qt::AlignTop});
}

/// Why the writer is not writing, if it is not.
QString holdup(const core::Frame& frame, const RingPicture& ring) {
  const auto inside = holders_of(frame, "read-write lock", true);
  if (std::ranges::any_of(inside, [&](auto id) { return frame.thread(id)->frozen; }) &&
      std::ranges::any_of(frame.threads, [](const core::ThreadView& thread) {
        return thread.waits_for("read-write lock");
      })) {
    return qformat("The writer is blocked: the read lock is held by {}.",
                   thread_names(frame, inside));
  }
  if (ring.dropping) {
    return qformat("Dropped {}: the barrier at offset {} is in the way.",
                   bytes_text(ring.dropping->size), grouped(ring.dropping->barrier));
  }
  if (ring.wanted_capacity != 0)
    return qformat("Waiting to resize to {}.", bytes_text(ring.wanted_capacity));
  return ring.totals.too_large > 0 ? qformat("{} too large to fit.", grouped(ring.totals.too_large))
                                   : "";
}

}  // namespace

std::optional<QPen> RingScene::emphasis_of(std::string_view name,
                                           std::optional<std::uint64_t> offset) const {
  return emphasis(canvas.theme, frame, [&](const Label& label) {
    return name == label.name && offset.value_or(label.index) == label.index;
  });
}

QColor RingScene::colour_of(const RingPicture::Barrier& barrier) const {
  if (ring.dropping && ring.dropping->barrier == barrier.at) return canvas.theme.bad;
  if (!ring.file_layout.empty())
    return barrier.at == ring.head && ring.head != ring.tail ? canvas.theme.bad
                                                             : canvas.theme.thread(1);
  const auto* reader = barrier.readers.empty() ? nullptr : frame.thread(barrier.readers.front());
  return reader == nullptr ? canvas.theme.text : canvas.theme.thread(reader->colour);
}

QString RingScene::explain(const RingPicture::Barrier& barrier) const {
  return qformat(
      "A barrier: the reader count at offset {} is {}{}. Nothing from here to the tail "
      "may be recycled.",
      grouped(barrier.at), barrier.count,
      barrier.readers.empty() ? "" : " (" + thread_names(frame, barrier.readers) + ")");
}

QString RingScene::explain(const RingPicture::RecordSpan& record) {
  return qformat("Message #{}: {} of payload, after the reader count at offset {}.", record.message,
                 bytes_text(record.payload_size), grouped(record.at));
}

/// The whole ring as a band, the readers' lags beside it, and some bytes in close-up below.
struct RingView final : View {
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override {
    const auto& ring = frame.picture_as<RingPicture>();
    const RingGeometry geometry(size, ring.capacity);
    const RingScene scene{canvas, geometry, frame, ring};
    const Theme& theme = canvas.theme;
    paint_band(scene);
    ring.file_layout.empty() ? paint_lags(scene, paint_guard(scene)) : paint_counts(scene);
    canvas.paragraph(geometry.side, holdup(frame, ring),
                     {theme.bad, 12, Qt::AlignLeft | Qt::AlignBottom, QFont::DemiBold});
    paint_close_up(scene, !first_);
    canvas.legend(
        geometry.legend,
        {{"reader count", theme.count, Qt::NoPen,
          "One byte before each record: how many readers stand there."},
         {"barrier", theme.thread(1), Qt::NoPen,
          "A reader count above 0, in its reader's colour. The head cannot pass it."},
         {"length", theme.length, Qt::NoPen, "The payload's size, as a varint."},
         {"payload", theme.payload, Qt::NoPen, "The message itself."},
         {"free", theme.inset, QPen(theme.line), "Room for the next records."},
         {ring.file_layout.empty() ? "last step" : "selected", Qt::NoBrush, QPen(theme.changed, 2),
          "What the last step read or changed, or the message that is selected."}});
  }

  QString caption(const core::Frame& frame) const override {
    const auto& ring = frame.picture_as<RingPicture>();
    const QString guard = ring.guard == Guard::cas ? "cas guard" : "rwlock guard";
    return qformat("{0} · {1} record{4} · offsets {2} to {3}",
                   ring.file_layout.empty() ? guard : qt(ring.file_layout),
                   grouped(ring.record_count), grouped(ring.head), grouped(ring.tail),
                   ring.record_count == 1 ? "" : "s");
  }

  core::Viewport viewport(QSizeF size) const override {
    return {first_, RingGeometry(size, 1).strip_cells()};
  }

  void scroll(int notches, const core::Frame& frame) override {
    constexpr std::int64_t bytes_per_notch = 8;
    const auto& ring = frame.picture_as<RingPicture>();
    const auto first = static_cast<std::int64_t>(ring.detail_first) + notches * bytes_per_notch;
    first_ = static_cast<std::uint64_t>(std::max<std::int64_t>(first, 0));
    if (*first_ + ring.detail_bytes.size() > ring.tail) follow();
  }

  void click(QPointF point, QSizeF size, const core::Frame& frame) override {
    const auto& ring = frame.picture_as<RingPicture>();
    const auto index = RingGeometry(size, ring.capacity).index_at(point);
    if (!index) return follow();
    first_ = ring.head + (*index + ring.capacity - ring.head % ring.capacity) % ring.capacity;
  }
};

std::unique_ptr<View> make_ring_view() { return std::make_unique<RingView>(); }

}  // namespace ringside::ui
