#include "model/cast.hpp"

#include <algorithm>
#include <cctype>
#include <format>

namespace ringside::core {

namespace {

std::string initial_of(const std::string& name) {
  std::size_t size = 1;
  while (size < name.size() && (static_cast<unsigned char>(name[size]) & 0xC0) == 0x80) ++size;
  std::string initial = name.substr(0, size);
  if (size == 1) initial[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return initial;
}

std::string final_digits(const std::string& name) {
  const std::size_t last_other = name.find_last_not_of("0123456789");
  return last_other == std::string::npos ? "" : name.substr(last_other + 1, 3);
}

}  // namespace

template <class T>
bool Cast::taken(T Identity::* member, const T& value) const {
  return std::ranges::find(members_, value, member) != members_.end();
}

const Identity& Cast::add(const std::string& name, const std::string& role, bool numbered) {
  Identity identity{.id = ThreadId{++last_id_}, .name = name, .role = role, .badge = {}};
  if (numbered) identity.name += " 1";
  for (int n = 2; taken(&Identity::name, identity.name); ++n) {
    identity.name = std::format("{} {}", name, n);
  }
  identity.badge = initial_of(name) + final_digits(identity.name);
  for (int n = 2; taken(&Identity::badge, identity.badge); ++n)
    identity.badge = initial_of(name) + std::to_string(n);
  while (taken(&Identity::colour, identity.colour)) ++identity.colour;
  return members_.emplace_back(std::move(identity));
}

void Cast::remove(ThreadId id) {
  std::erase_if(members_, [id](const Identity& member) { return member.id == id; });
}

const Identity& Cast::operator[](ThreadId id) const {
  static const Identity setup{
      .id = engine::setup_thread, .name = "the setup", .role = {}, .badge = "0"};
  const auto found = std::ranges::lower_bound(members_, id, {}, &Identity::id);
  return found == members_.end() || found->id != id ? setup : *found;
}

std::string Cast::names(const std::vector<ThreadId>& ids) const {
  if (ids.empty()) return "";
  const std::string& first = (*this)[ids[0]].name;
  if (ids.size() == 1) return first;
  if (ids.size() == 2) return std::format("{} and {}", first, (*this)[ids[1]].name);
  return std::format("{} and {} others", first, ids.size() - 1);
}

}  // namespace ringside::core
