#pragma once

#include <QPainter>
#include <QPainterPath>
#include <QRectF>
#include <QString>
#include <functional>
#include <optional>
#include <vector>

#include "model/frame.hpp"
#include "ui/theme/theme.hpp"

namespace ringside::ui {

struct TextStyle {
  QColor colour;
  int pixels = 12;
  Qt::Alignment alignment = Qt::AlignCenter;
  QFont::Weight weight = QFont::Normal;
};

/// A part of a picture that explains itself.
struct Hint {
  QPainterPath area;
  QString text;
  QString part;  ///< Its name, if a lesson can point at it.
};

/// A painter with the shapes that every view shares.
class Canvas {
 public:
  /// Hints are collected only if there is somewhere to put them.
  Canvas(QPainter& painter, const Theme& colours, std::vector<Hint>* hints = nullptr);

  /// Cut short with an ellipsis if it does not fit.
  void text(const QRectF& area, const QString& words, const TextStyle& style);
  /// Centred on a point, and never cut short.
  void label(QPointF centre, const QString& words, const TextStyle& style);
  void paragraph(const QRectF& area, const QString& words, const TextStyle& style);
  [[nodiscard]] static double width_of(const QString& words, int pixels,
                                       QFont::Weight weight = QFont::Normal);

  void box(const QRectF& area, const QBrush& fill, const QPen& outline = Qt::NoPen,
           double radius = 6);
  void shape(const QPainterPath& path, const QBrush& fill, const QPen& outline = Qt::NoPen);
  void line(QPointF from, QPointF to, const QPen& pen);
  void arrow(QPointF from, QPointF to, const QColor& colour);
  /// Diagonal stripes, so that a state does not show by colour alone.
  void hatch(const QRectF& area, const QColor& colour);
  /// A thread's disc. A frozen thread's is square.
  void badge(QPointF centre, const core::Identity& thread, double radius = 11, bool frozen = false);
  /// Up to `most` discs from `first` on, and then how many more there are.
  void badges(QPointF first, QPointF stride, const std::vector<core::ThreadId>& ids,
              const core::Frame& frame, std::size_t most, double radius = 11);

  struct Key {
    QString name;
    QBrush fill;
    QPen outline;
    QString meaning;
  };
  void legend(const QRectF& area, const std::vector<Key>& keys);

  /// `words` are text, or a function that makes them only if someone is asking.
  void hint(const auto& area, const auto& words, const QString& part = {}) {
    if (hints_ == nullptr) return;
    QPainterPath path;
    if constexpr (requires { path.addRect(area); })
      path.addRect(area);
    else
      path = area;
    if constexpr (requires { words(); })
      hints_->push_back({painter_.transform().map(path), words(), part});
    else
      hint(path, [&] { return QString(words); }, part);
  }
  [[nodiscard]] bool wants_hints() const { return hints_ != nullptr; }
  [[nodiscard]] QPainter& painter() const { return painter_; }

  const Theme& theme;

 private:
  QPainter& painter_;
  std::vector<Hint>* hints_;
};

/// The outline for a part of the picture, if the last step changed it or a violation is about it.
[[nodiscard]] std::optional<QPen> emphasis(const Theme& theme, const core::Frame& frame,
                                           const std::function<bool(const Label&)>& is_this_part);

[[nodiscard]] std::optional<QPen> emphasis(const Theme& theme, const core::Frame& frame,
                                           std::string_view variable);

/// A structure's read-write lock, and who holds it.
void paint_shared_lock(Canvas& canvas, const QRectF& area, const core::Frame& frame);

/// "reader 1, reader 2".
[[nodiscard]] QString thread_names(const core::Frame& frame,
                                   const std::vector<core::ThreadId>& ids);
/// Who holds a lock, or with `shared` shares it.
[[nodiscard]] std::vector<core::ThreadId> holders_of(const core::Frame& frame,
                                                     std::string_view lock, bool shared = false);

}  // namespace ringside::ui
