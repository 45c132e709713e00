/// Lessons of format 1 wait for words. They are matched with the words that each fact had then, so
/// that today's can change.
#pragma once

#include <string>
#include <string_view>

#include "model/scenario.hpp"

namespace ringside::core::format_1 {

[[nodiscard]] std::string words_for(const Fact& fact);
[[nodiscard]] std::string label_of(const Trouble& trouble);
/// False if the text has a word that nothing in this scenario can be said with.
[[nodiscard]] bool could_be_said(std::string_view text, const Scenario& scenario);

}  // namespace ringside::core::format_1
