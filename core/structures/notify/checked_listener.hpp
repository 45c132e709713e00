#pragma once

#include <array>
#include <format>
#include <string>

#include "engine/observed/ghost.hpp"
#include "engine/observed/probes.hpp"
#include "model/script.hpp"
#include "structures/notify/notify_digests.hpp"
#include "structures/notify/notify_terms.hpp"

namespace ringside::core {

/// What a listener's `throw` throws.
struct ListenerError {};

/// A listener that checks what it hears, and when.
template <class Sync, class World>
class CheckedListener final : public NumberedListener {
 public:
  CheckedListener(World& world, std::size_t index, std::string given_name, Script script)
      : NumberedListener(index),
        name(std::move(given_name)),
        world_(world),
        script_(std::move(script)),
        life_({"life", index}),
        adds_begun_({"adds", index}),
        adds_ended_({"adds ended", index}),
        silent_while_adds_({"silence", index}, -1),
        body_(place),
        memory_({"listener's memory", index}) {}

  void on_event(const Announcement& event) override {
    const ThreadId me = engine::observer().id();
    if (world_.caller.exchange(me) != ThreadId{}) {
      engine::fail(notify_violation("overlap"), place,
                   "a callback to {} begins while another is running", name);
    }
    called_by_ = me;
    check_moment(event);
    Heard& heard = memory_.write();
    check_order(event, heard);
    latest_[heard.count++ % latest_.size()] = event;
    engine::act({"hears", event.serial});
    if (world_.on_heard) world_.on_heard();
    if (slow) engine::observer().dawdle();
    const bool throws = heard.count == 1 && !script_.empty() && !world_.closing &&
                        world_.player().run_callback(script_);
    check_moment(event);
    called_by_ = {};
    world_.caller.set({});
    if (throws) throw ListenerError{};
  }

  /// Excuses it from hearing every event.
  void may_be_absent() { life_.raise_to(absent_at_times); }
  void destroy() {
    if (life_.exchange(gone) != gone) std::ignore = body_.write();
  }

  /// These bracket each add, and each remove that waits. After such a remove it must hear nothing
  /// until the next add begins, unless one overlapped the remove.
  void before_add() { adds_begun_.add(1); }
  void after_add() { adds_ended_.add(1); }
  [[nodiscard]] int before_remove() const { return adds_ended_.get(); }
  void after_remove(int adds) { silent_while_adds_.raise_to(adds); }

  [[nodiscard]] bool destroyed() const { return life_.get() == gone; }
  [[nodiscard]] std::uint64_t heard() const { return memory_.read().count; }

  [[nodiscard]] engine::Verdict check_heard_all(std::uint64_t delivered) const {
    if (life_.get() != 0 || heard() == delivered) return {};
    return engine::Violation{notify_violation("not-once"),
                             std::format("{} heard {} of {} events", name, heard(), delivered),
                             place};
  }

  [[nodiscard]] NotifyPicture::ListenerView view(bool registered) const {
    NotifyPicture::ListenerView view{place.index, name,       registered, destroyed(),
                                     slow,        called_by_, heard(),    {}};
    for (auto i = heard() - std::min<std::uint64_t>(heard(), latest_.size()); i < heard(); ++i)
      view.latest.push_back(latest_[i % latest_.size()]);
    return view;
  }

  const std::string name;
  bool slow = false;  ///< Changed only while no thread runs.

 private:
  static constexpr unsigned absent_at_times = 1;
  static constexpr unsigned gone = 2;

  void check_order(const Announcement& event, Heard& heard) {
    if (const int adds = silent_while_adds_.get(); adds >= 0 && adds == adds_begun_.get()) {
      engine::fail(notify_violation("began-after-remove"), place,
                   "{} is called after it was removed", name);
    }
    const bool always_there = life_.get() == 0;
    if (event.serial <= heard.last_serial ||
        (always_there && event.serial != heard.last_serial + 1)) {
      engine::fail(notify_violation("not-once"), place, "{} hears event {} after event {}", name,
                   event.serial, heard.last_serial);
    }
    if (event.state != 0 && event.state <= heard.last_state) {
      engine::fail(notify_violation("out-of-order"), place, "{} hears of state {} after state {}",
                   name, event.state, heard.last_state);
    }
    heard.last_serial = event.serial;
    heard.last_state = std::max(heard.last_state, event.state);
  }

  /// What must hold throughout a callback.
  void check_moment(const Announcement& event) {
    if (destroyed()) {
      engine::fail(notify_violation("use-after-free"), place,
                   "{} was destroyed while its callback could run", name);
    }
    std::ignore = body_.read();
    if (world_.strategy != Strategy::gate || event.state == 0) return;
    if (const std::uint64_t state = world_.module_state.get(); state != event.state) {
      engine::fail(notify_violation("stale-state"), place,
                   "{} is hearing of state {}, but the state is already {}", name, event.state,
                   state);
    }
  }

  World& world_;
  Script script_;
  engine::Ghost<unsigned> life_;
  engine::Ghost<int> adds_begun_;
  engine::Ghost<int> adds_ended_;
  engine::Ghost<int> silent_while_adds_;

  typename Sync::template Plain<char> body_;  // so that its end can race

  // Callbacks do not overlap, so these need no lock.
  ThreadId called_by_{};
  typename Sync::template Plain<Heard> memory_;
  std::array<Announcement, 8> latest_{};
};

}  // namespace ringside::core
