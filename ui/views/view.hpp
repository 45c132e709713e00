#pragma once

#include <QSizeF>
#include <memory>

#include "scenario/frame.hpp"
#include "scenario/structure.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

/// Paints a snapshot of one kind of structure, on the screen or in a file.
/// All that it keeps is which part of a large structure the user has turned to.
class View {
 public:
  virtual ~View() = default;

  virtual void paint(Canvas& canvas, QSizeF size, const scenario::Frame& frame) const = 0;
  /// A few words for the corner of its card.
  [[nodiscard]] virtual QString caption(const scenario::Frame& frame) const = 0;
  /// The part that it has room to show.
  [[nodiscard]] virtual scenario::Viewport viewport(QSizeF size) const = 0;

  /// Views are laid out for about 640 by 380. In more room all of it grows, the type included.
  [[nodiscard]] double zoom_for(QSizeF size) const;

  virtual void scroll(int /*notches*/, const scenario::Frame& /*frame*/) {}
  virtual void click(QPointF /*point*/, QSizeF /*size*/, const scenario::Frame& /*frame*/) {}
  void turn_to(std::uint64_t first) { first_ = first; }
  /// Goes back to following the action.
  void follow() { first_.reset(); }

 protected:
  /// With less, it is made smaller.
  [[nodiscard]] virtual double least_width() const { return 480; }

  std::optional<std::uint64_t> first_;
};

[[nodiscard]] std::unique_ptr<View> make_view(const scenario::Structure& structure);

}  // namespace ringside::ui
