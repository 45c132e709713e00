#pragma once

#include <QGridLayout>
#include <QWidget>
#include <cstdint>
#include <functional>
#include <vector>

#include "ui/document.hpp"

namespace ringside::ui {

/// A control for each parameter that the document's structure declares. Each is named after its
/// parameter.
class SettingsPanel final : public QWidget {
 public:
  enum class Shows : std::uint8_t { thread_counts, the_rest, measured };

  SettingsPanel(Document& document, Shows shows);

 private:
  void rebuild();
  void refresh() const;
  void add_row(const QString& label, const QString& help, QWidget* control);
  QWidget* choice_for(const core::Parameter& parameter);
  QWidget* number_for(const core::Parameter& parameter);
  QWidget* memory_choice();
  QWidget* flaw_choice();

  Document& document_;
  Shows shows_;
  const core::Structure* built_for_ = nullptr;
  QGridLayout* grid_;
  int rows_ = 0;
  std::vector<std::function<void()>> refreshers_;
};

}  // namespace ringside::ui
