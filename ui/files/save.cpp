#include "ui/files/save.hpp"

#include <QFileInfo>
#include <QSaveFile>

#include "scenario/bad_input.hpp"

namespace ringside::ui {

namespace {

void require(bool succeeded, const QSaveFile& file) {
  if (succeeded) return;
  throw scenario::BadInput(file.fileName().toStdString(),
                           "cannot be saved: " + file.errorString().toStdString());
}

}  // namespace

QString format_of(const std::string& path, const QStringList& allowed) {
  QString suffix = QFileInfo(QFile::decodeName(path.c_str())).suffix().toLower();
  if (allowed.contains(suffix)) return suffix;
  throw scenario::BadInput(path,
                           "the name must end in one of ." + allowed.join(", .").toStdString());
}

void save_file(const std::string& path, std::string_view bytes) {
  QSaveFile file(QFile::decodeName(path.c_str()));
  const auto size = static_cast<qint64>(bytes.size());
  // Flushed first, as commit() does not report a failure to write its last buffer.
  require(file.open(QIODevice::WriteOnly) && file.write(bytes.data(), size) == size &&
              file.flush() && file.commit(),
          file);
}

void check_writable(const std::string& path) {
  QSaveFile file(QFile::decodeName(path.c_str()));
  require(file.open(QIODevice::WriteOnly), file);
}

}  // namespace ringside::ui
