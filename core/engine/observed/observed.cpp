#include "engine/observed/observed.hpp"

namespace ringside::engine {

void wait_or_unwind(const Access& access, Wait& wait) {
  if (!observer().wait(access, wait) && observer().id() != caretaker) throw Abandoned{};
}

void report_plain(Action action, Label label, Extent extent, std::source_location where,
                  DigestAt digest_at) {
  observer().touch(
      {.action = action, .label = label, .extent = extent, .where = where, .digest_at = digest_at});
}

void Observed::touches(Action action, Label label, SplitBytes bytes, Where where) {
  step({.action = action,
        .label = label,
        .extent = {bytes.first.data(), bytes.first.size()},
        .where = where,
        .operand = bytes.size(),
        .wrapped = {bytes.second.data(), bytes.second.size()}});
}

}  // namespace ringside::engine
