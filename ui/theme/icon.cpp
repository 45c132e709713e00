#include "ui/theme/icon.hpp"

#include <QPainter>
#include <QSvgRenderer>

#include "files/embedded.hpp"

namespace ringside::ui {

QIcon program_icon() {
  const std::string_view svg =
      std::ranges::find(core::embedded_files(), "resources/ringside.svg", &core::EmbeddedFile::path)
          ->text;
  QPixmap picture(128, 128);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  QSvgRenderer(QByteArray(svg.data(), std::ssize(svg))).render(&painter);
  painter.end();
  return picture;
}

}  // namespace ringside::ui
