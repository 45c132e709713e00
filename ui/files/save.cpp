#include "ui/files/save.hpp"

#include <QFileInfo>

#include "model/bad_input.hpp"

namespace ringside::ui {

QString format_of(const std::string& path, const QStringList& allowed) {
  QString suffix = QFileInfo(QFile::decodeName(path.c_str())).suffix().toLower();
  if (allowed.contains(suffix)) return suffix;
  throw core::BadInput(path, "the name must end in one of ." + allowed.join(", .").toStdString());
}

}  // namespace ringside::ui
