#include "structures/counter/counter_picture.hpp"
#include "ui/text.hpp"
#include "ui/views/all.hpp"

namespace ringside::ui {

using core::CounterPicture;

/// The count, and under it what each thread has read.
struct CounterView final : View {
  void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const override {
    const auto& counter = frame.picture_as<CounterPicture>();
    const Theme& theme = canvas.theme;
    const QRectF box(size.width() / 2 - 115, size.height() / 2 - 135, 230, 92);
    canvas.box(box, theme.payload, emphasis(theme, frame, "the count").value_or(Qt::NoPen), 10);
    canvas.label({box.center().x(), box.top() + 17}, "the count", {theme.on_fill, 12});
    canvas.label(box.center() + QPointF(0, 10), grouped(counter.count),
                 {theme.on_fill, 32, {}, QFont::Bold});
    canvas.hint(box, "The one number that every thread adds to.", "count");
    const bool lost = counter.finished > counter.count;
    canvas.label({box.center().x(), box.top() - 18},
                 qformat("{} finished{}", grouped(counter.finished),
                         lost ? ", " + grouped(counter.finished - counter.count) + " lost" : ""),
                 {lost ? theme.bad : theme.muted, 13, {}, QFont::DemiBold});
    if (counter.method == Method::locked) {
      const QRectF lock(box.right() + 10, box.center().y() - 15, 96, 30);
      const auto holder = holders_of(frame, "lock");
      canvas.box(lock, theme.inset, emphasis(theme, frame, "lock").value_or(Qt::NoPen));
      canvas.text(lock.adjusted(9, 0, 0, 0), holder.empty() ? "lock: free" : "lock",
                  {theme.text, 12, Qt::AlignLeft});
      canvas.badges({lock.right() - 17, lock.center().y()}, {}, holder, frame, 1);
    }

    const std::size_t shown = std::min<std::size_t>(frame.threads.size(), viewport(size).count);
    const double pitch =
        std::min(150.0, size.width() / static_cast<double>(std::max<std::size_t>(shown, 1)));
    QRectF card((size.width() - pitch * static_cast<double>(shown)) / 2 + 4, box.bottom() + 62,
                pitch - 8, 96);
    for (const core::ThreadView& thread : std::span(frame.threads).first(shown)) {
      const auto seen = counter.seen.find(thread.id);
      const bool has_read = seen != counter.seen.end();
      const bool stale = has_read && seen->second != counter.count && thread.locks.empty();
      canvas.line({card.center().x(), card.top()}, {box.center().x(), box.bottom()},
                  has_read ? QPen(theme.thread(thread.colour), 2) : QPen(theme.line));
      canvas.box(card, theme.inset, QPen(theme.line));
      canvas.badge({card.center().x(), card.top() + 22}, thread, 14, thread.frozen);
      canvas.text(card.adjusted(4, 42, -4, -28), has_read ? "read " + grouped(seen->second) : "–",
                  {theme.text, 15, Qt::AlignCenter, QFont::DemiBold});
      const bool waits = thread.state == engine::ThreadReport::State::waiting;
      canvas.text(card.adjusted(4, 68, -4, -6),
                  stale   ? "out of date"
                  : waits ? "waits"
                          : "",
                  {theme.bad, 12});
      canvas.hint(card, [&] { return qt(thread.name + " keeps its own copy of what it read."); });
      card.translate(pitch, 0);
    }
    if (shown < frame.threads.size()) {
      canvas.label({size.width() / 2, card.bottom() + 16},
                   qformat("and {} more", frame.threads.size() - shown), {theme.muted, 12});
    }
  }

  QString caption(const core::Frame& frame) const override {
    constexpr std::array methods{"plain: read, then write", "locked: one thread at a time",
                                 "cas: write only if unchanged"};
    return methods.at(static_cast<std::size_t>(frame.picture_as<CounterPicture>().method));
  }

  core::Viewport viewport(QSizeF size) const override {
    return {{}, static_cast<std::uint64_t>(size.width() / 96)};
  }
};

std::unique_ptr<View> make_counter_view() { return std::make_unique<CounterView>(); }

}  // namespace ringside::ui
