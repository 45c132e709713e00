#pragma once

#include <QAccessibleInterface>

namespace ringside::ui {

/// A factory for Qt: shows a MessageList to screen readers, as a list of the rows on view.
[[nodiscard]] QAccessibleInterface* message_list_reader(const QString& class_name, QObject* object);

}  // namespace ringside::ui
