#pragma once

#include <string>
#include <vector>

#include "model/frame.hpp"

namespace ringside::core {

/// Gives each thread of a run a name, a badge and a colour that no other present thread has.
class Cast {
 public:
  /// A `numbered` thread gets the lowest free number after its name.
  const Identity& add(const std::string& name, const std::string& role, bool numbered);
  void remove(ThreadId id);

  [[nodiscard]] const Identity& operator[](ThreadId id) const;
  [[nodiscard]] const std::vector<Identity>& members() const { return members_; }
  /// "reader 1 and reader 2".
  [[nodiscard]] std::string names(const std::vector<ThreadId>& ids) const;

 private:
  template <class T>
  [[nodiscard]] bool taken(T Identity::* member, const T& value) const;

  std::vector<Identity> members_;
  int last_id_ = number(engine::setup_thread);
};

}  // namespace ringside::core
