#pragma once

#include <QImage>
#include <chrono>
#include <string>

struct GifFileType;

namespace ringside::ui {

/// An animated GIF that loops, made in memory.
class Gif {
 public:
  explicit Gif(QSize size);
  Gif(const Gif&) = delete;
  Gif& operator=(const Gif&) = delete;
  ~Gif();

  /// The image is Format_RGB32, and of the GIF's size.
  void add(const QImage& image, std::chrono::milliseconds shown_for);
  [[nodiscard]] std::string finish();

 private:
  std::string bytes_;
  GifFileType* file_;
  QImage previous_;
};

}  // namespace ringside::ui
