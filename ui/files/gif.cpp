#include "ui/files/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace ringside::ui {

namespace {

constexpr int most_colours = 256;

// giflib writes to memory here, so that is all that it can run out of.
void require_gif(int status) {
  if (status == GIF_ERROR) throw std::bad_alloc();
}

std::span<const QRgb> row_of(const QImage& image, int y) {
  return {reinterpret_cast<const QRgb*>(image.constScanLine(y)),
          static_cast<std::size_t>(image.width())};
}

/// The rows that differ, or one row if none does.
QRect changed_rows(const QImage& before, const QImage& after) {
  QRect rows = after.rect();
  if (before.isNull()) return rows;
  const auto same = [&](int y) { return std::ranges::equal(row_of(before, y), row_of(after, y)); };
  while (rows.height() > 1 && same(rows.top())) rows.setTop(rows.top() + 1);
  while (rows.height() > 1 && same(rows.bottom())) rows.setBottom(rows.bottom() - 1);
  return rows;
}

/// The pictures are flat colours with smoothed edges, so the commonest colours make a good palette.
QList<QRgb> commonest_colours(const QImage& image) {
  std::unordered_map<QRgb, int> counts;
  for (int y = 0; y < image.height(); ++y) {
    for (const QRgb pixel : row_of(image, y)) ++counts[pixel];
  }
  QList<QRgb> colours;
  for (const auto& [colour, count] : counts) colours << colour;
  std::ranges::sort(colours, std::greater(),
                    [&](QRgb colour) { return std::pair(counts[colour], colour); });
  colours.resize(most_colours, colours.front());
  return colours;
}

}  // namespace

Gif::Gif(QSize size)
    : file_(EGifOpen(
          &bytes_,
          [](GifFileType* file, const GifByteType* data, int count) {
            static_cast<std::string*>(file->UserData)
                ->append(reinterpret_cast<const char*>(data), static_cast<std::size_t>(count));
            return count;
          },
          nullptr)) {
  if (file_ == nullptr) throw std::bad_alloc();
  EGifSetGifVersion(file_, true);
  require_gif(EGifPutScreenDesc(file_, size.width(), size.height(), 8, 0, nullptr));
  constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
  require_gif(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
  require_gif(EGifPutExtensionBlock(file_, 11, "NETSCAPE2.0"));
  require_gif(EGifPutExtensionBlock(file_, for_ever.size(), for_ever.data()));
  require_gif(EGifPutExtensionTrailer(file_));
}

Gif::~Gif() {
  if (file_ != nullptr) EGifCloseFile(file_, nullptr);
}

void Gif::add(const QImage& image, std::chrono::milliseconds shown_for) {
  const QRect area = changed_rows(std::exchange(previous_, image), image);
  const QImage part = image.copy(area);
  const QList<QRgb> colours = commonest_colours(part);
  QImage indexed = part.convertToFormat(QImage::Format_Indexed8, colours);
  std::array<GifColorType, most_colours> table{};
  std::ranges::transform(colours, table.begin(), [](QRgb colour) {
    return GifColorType{static_cast<GifByteType>(qRed(colour)),
                        static_cast<GifByteType>(qGreen(colour)),
                        static_cast<GifByteType>(qBlue(colour))};
  });
  const ColorMapObject map{most_colours, 8, false, table.data()};
  const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, static_cast<int>(shown_for.count() / 10),
                                    NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&timing, extension.data());
  require_gif(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  require_gif(EGifPutImageDesc(file_, 0, area.top(), area.width(), area.height(), false, &map));
  for (int y = 0; y < indexed.height(); ++y)
    require_gif(EGifPutLine(file_, indexed.scanLine(y), indexed.width()));
}

std::string Gif::finish() {
  require_gif(EGifCloseFile(std::exchange(file_, nullptr), nullptr));
  return std::move(bytes_);
}

}  // namespace ringside::ui
