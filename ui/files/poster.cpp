#include "ui/files/poster.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "structures/registry.hpp"
#include "ui/text.hpp"
#include "ui/views/memory_picture.hpp"

namespace ringside::ui {

namespace {

constexpr double margin = 16;
constexpr double title_height = 34;
constexpr double sentence_height = 50;
constexpr double share_above_memory = 0.66;

struct Layout {
  explicit Layout(QSize pixels)
      : zoom(std::min(pixels.width() / 720.0, pixels.height() / 470.0)),
        page(QRectF({}, QSizeF(pixels) / zoom).adjusted(margin, margin / 2, -margin, -margin / 2)),
        view(page.adjusted(0, title_height, 0, -sentence_height)) {}

  double zoom;
  QRectF page;
  QRectF view;
};

/// Qt writes these as they are, but XML has no way to hold them.
QByteArray as_legal_xml(const QByteArray& xml) {
  static const QRegularExpression illegal(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
  return QString::fromUtf8(xml).replace(illegal, QChar(QChar::ReplacementCharacter)).toUtf8();
}

}  // namespace

core::Viewport Poster::viewport() const {
  return make_view(*scenario.structure)->viewport(Layout(size).view.size());
}

void Poster::paint(QPainter& painter, const core::Frame& frame) const {
  const Layout layout(size);
  const std::unique_ptr<View> view = make_view(*scenario.structure);
  painter.save();
  painter.fillRect(QRect({}, size), theme.card);
  painter.scale(layout.zoom, layout.zoom);
  Canvas canvas(painter, theme);

  const QRectF title(layout.page.topLeft(), QSizeF(layout.page.width(), title_height - 6));
  const QString caption = view->caption(frame);
  canvas.text(title.adjusted(0, 0, -Canvas::width_of(caption, 11) - 12, 0), qt(scenario.title),
              {theme.text, 17, Qt::AlignLeft, QFont::DemiBold});
  canvas.text(title, caption, {theme.muted, 11, Qt::AlignRight});

  const QRectF sentence(QPointF(layout.page.left(), layout.view.bottom() + 4),
                        layout.page.bottomRight());
  const Qt::Alignment left = Qt::AlignLeft | Qt::AlignVCenter;
  if (frame.violation) {
    canvas.paragraph(sentence, as_sentence(frame.violation->message),
                     {theme.bad, 12, left, QFont::DemiBold});
  } else {
    canvas.paragraph(
        sentence,
        frame.last_step ? as_sentence(frame.last_step->sentence) : qt(scenario.description),
        {theme.text, 13, left});
  }
  painter.translate(layout.view.topLeft());
  // A structure's picture has the newest values, which do not explain a stale load.
  const bool is_weak =
      scenario.flaw != nullptr && scenario.flaw->needs == core::Needs::a_stale_load;
  if (frame.memory.has_stale_step || (is_weak && !frame.memory.variables.empty())) {
    painter.scale(share_above_memory, share_above_memory);
    const QSizeF room = layout.view.size() / share_above_memory;
    paint_memory(canvas, QRectF({}, room).adjusted(0, layout.view.height() + margin, 0, 0), frame);
    painter.translate((room.width() - layout.view.width()) / 2, 0);
  }
  view->paint(canvas, layout.view.size(), frame);
  painter.restore();
}

QImage Poster::image(const core::Frame& frame) const {
  QImage made(size, QImage::Format_RGB32);
  if (made.isNull()) throw std::bad_alloc();
  QPainter painter(&made);
  paint(painter, frame);
  return made;
}

void Poster::lay_out(QPdfWriter& pdf) const {
  pdf.setResolution(72);
  pdf.setPageLayout({QPageSize(size, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
  pdf.setTitle(qt(scenario.title));
}

void Poster::save(const std::string& path, const core::Frame& frame) const {
  const QString format = format_of(path, {"png", "svg", "pdf"});
  const auto paint_on = [&](QPaintDevice& device) {
    QPainter painter(&device);
    paint(painter, frame);
  };
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  if (format == "png") {
    image(frame).save(&bytes, "png");
  } else if (format == "svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    // Not the scenario's title, which Qt 6.4 would write unescaped.
    svg.setTitle("Ringside");
    svg.setDescription(qt(scenario.structure->title));
    paint_on(svg);
  } else {
    QPdfWriter pdf(&bytes);
    lay_out(pdf);
    paint_on(pdf);
  }
  core::save_file(path,
                  (format == "svg" ? as_legal_xml(bytes.data()) : bytes.data()).toStdString());
}

QString format_of(const std::string& path, const QStringList& allowed) {
  QString suffix = QFileInfo(QFile::decodeName(path.c_str())).suffix().toLower();
  if (allowed.contains(suffix)) return suffix;
  throw core::BadInput(path, "the name must end in one of .{}", allowed.join(", ."));
}

core::Scenario stand_in_for(const haproxy::Snapshot& file) {
  core::Scenario stand_in;
  stand_in.structure = &core::structure_named("ring");
  stand_in.title = std::filesystem::path(file.path()).filename().string();
  stand_in.description = file.summary();
  return stand_in;
}

}  // namespace ringside::ui
