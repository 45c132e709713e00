#pragma once

#include <QIcon>

namespace ringside::ui {

[[nodiscard]] QIcon program_icon();

}  // namespace ringside::ui
