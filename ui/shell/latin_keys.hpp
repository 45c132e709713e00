#pragma once

#include <QWidget>

namespace ringside::ui {

/// Lets a window's letter shortcuts work on a keyboard layout that has no Latin letters: each key
/// stands for the letter that it has in the US layout. Call it once.
void accept_keys_of_any_script(QWidget& window);

}  // namespace ringside::ui
