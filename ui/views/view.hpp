#pragma once

#include <QSizeF>
#include <map>
#include <memory>

#include "model/frame.hpp"
#include "model/structure.hpp"
#include "ui/views/canvas.hpp"

namespace ringside::ui {

/// Paints a snapshot of one kind of structure, on the screen or in a file.
/// All that it keeps is which part of a large structure the user has turned to.
class View {
 public:
  virtual ~View() = default;

  virtual void paint(Canvas& canvas, QSizeF size, const core::Frame& frame) const = 0;
  /// A few words for the corner of its card.
  [[nodiscard]] virtual QString caption(const core::Frame& frame) const = 0;
  /// The part that it has room to show.
  [[nodiscard]] virtual core::Viewport viewport(QSizeF size) const = 0;

  /// Views are laid out for about 640 by 380. In more room all of it grows, the type included.
  [[nodiscard]] double zoom_for(QSizeF size) const;

  virtual void scroll(int /*notches*/, const core::Frame& /*frame*/) {}
  virtual void click(QPointF /*point*/, QSizeF /*size*/, const core::Frame& /*frame*/) {}
  void turn_to(std::uint64_t first) { first_ = first; }
  /// Goes back to following the action.
  void follow() { first_.reset(); }

 protected:
  /// With less, it is made smaller.
  [[nodiscard]] virtual double least_width() const { return 480; }

  std::optional<std::uint64_t> first_;
};

using ViewMakers = std::map<std::string_view, std::function<std::unique_ptr<View>()>>;
[[nodiscard]] std::unique_ptr<View> make_view(const core::Structure& structure);

}  // namespace ringside::ui
