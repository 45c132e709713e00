#include "structures/log/log_world.hpp"

#include "structures/registry.hpp"

namespace ringside::core {

namespace {

constexpr auto in_order = std::memory_order_seq_cst;
constexpr int ack_bits = 8;
// How far ahead of its oldest gap a follower may acknowledge.
constexpr std::uint64_t most_out_of_order = 3;
constexpr std::uint64_t record_payload = 14;

std::unique_ptr<World> part_world(
    const Scenario& log, std::string_view name,
    std::initializer_list<std::pair<const char*, std::int64_t>> values) {
  Scenario part;
  part.structure = &structure_named(name);
  part.flaw = log.flaw != nullptr ? part.structure->flaw(log.flaw->id) : nullptr;
  for (const auto& [parameter, value] : values) part.set_value(parameter, value);
  return part.structure->make_world(part);
}

/// The caretaker is there already.
template <class Kind>
Kind& join(World& world, const Part& part, const Role* role = nullptr) {
  return static_cast<Kind&>(part.id == engine::caretaker ? world.caretaker()
                                                         : world.add_player({part.id, role}));
}

bool plays(const Part& part, std::string_view role) {
  return part.role != nullptr && part.role->name == role;
}

std::uint64_t count_in(World& world, std::string_view name) {
  return item_with(world.counters(), &Counter::name, name)->value;
}

}  // namespace

LogPlayer::LogPlayer(LogWorld& world, const Part& part)
    : Player(part, world.seed_),
      world_(world),
      window_(join<WindowUser>(*world.window_, part)),
      queue_(join<NotifyPlayer<engine::Observed, LogQueue>>(*world.queue_, part)),
      ring_(join<RingPlayer<engine::Observed, LogRing>>(
          *world.ring_, part,
          plays(part, "reader") ? structure_named("ring").role("reader") : nullptr)) {}

void LogPlayer::leave() {
  window_.leave();
  queue_.leave();
  ring_.leave();
}

void LogPlayer::write_to_ring() { ring_.write(record_payload); }

Player::Outcome LogPlayer::play(const std::stop_token& stop) {
  if (plays(part(), "reader")) {
    activity_ = "read";
    return ring_.work(stop);
  }
  activity_ = "append";
  const bool progress = plays(part(), "client")     ? append()
                        : plays(part(), "follower") ? follow()
                                                    : lead();
  return progress ? Outcome::progress : Outcome::idle;
}

void LogPlayer::perform(const Operation& operation, const std::stop_token& /*stop*/) {
  switch (static_cast<LogVerb>(operation.verb)) {
    case LogVerb::append: append(); break;
    case LogVerb::ack: acknowledge(operation.number); break;
    case LogVerb::commit: commit(); break;
    case LogVerb::elect: elect(); break;
    case LogVerb::sync_barrier: write_barrier(); break;
    case LogVerb::attach: ring_.attach(From::oldest()); break;
    case LogVerb::read: ring_.read(); break;
  }
}

bool LogPlayer::follow() {
  activity_ = "ack";
  if (const std::uint64_t committed = world_.committed_; lowest_unacknowledged_ < committed) {
    const std::uint64_t skipped = committed - std::exchange(lowest_unacknowledged_, committed);
    acknowledged_ = skipped < most_out_of_order ? acknowledged_ >> skipped : 0;
  }
  std::uint64_t ahead = random_below(most_out_of_order);
  if ((acknowledged_ >> ahead & 1) != 0) ahead = 0;
  if (!acknowledge(lowest_unacknowledged_ + ahead)) return false;
  for (acknowledged_ |= std::uint64_t{1} << ahead; (acknowledged_ & 1) != 0; acknowledged_ >>= 1)
    ++lowest_unacknowledged_;
  return true;
}

bool LogPlayer::lead() {
  // Only this thread changes these. The reserve is free again once the last barrier has slid out.
  if (world_.established_.peek() && world_.committed_ >= world_.past_barrier_ &&
      world_.term_ <= world_.elections_wanted_) {
    activity_ = "elect";
    elect();
    return true;
  }
  activity_ = "commit";
  const bool progress = commit();
  if (world_.established_.peek()) return progress;
  activity_ = "barrier";
  auto appending = world_.append_lock_.exclusive();
  world_.was_full_ = world_.was_full_ && !progress;
  // An election takes long enough for the clients to fill the window.
  const bool is_time = world_.was_full_ || !world_.has_clients_;
  appending.unlock();
  return (is_time && write_barrier()) || progress;
}

bool LogPlayer::append() {
  const auto appending = world_.append_lock_.exclusive();
  world_.was_full_ = !window_.set(EntryId{world_.next_id_.get()}, WindowUser::Kind::pending);
  if (!world_.was_full_) world_.next_id_.add(1);
  return !world_.was_full_;
}

bool LogPlayer::acknowledge(std::uint64_t id) {
  if (!world_.established_.load(in_order)) {
    LogFacts::note("no-leader");
    return false;
  }
  const bool found = window_.hold(EntryId{id});
  std::uint64_t acks = 0;
  if (found) {
    // While we hold the entry, its slot cannot pass to a later id.
    auto& word = world_.acks_[id % world_.acks_.size()];
    std::uint64_t seen = word.load(in_order);
    do {
      acks = (seen >> ack_bits == id ? seen % (1 << ack_bits) : 0) + 1;
    } while (!word.compare_exchange_weak(seen, id << ack_bits | std::min<std::uint64_t>(acks, 255),
                                         in_order));
    ++counts;
  }
  window_.give_back();
  if (acks >= world_.quorum_) window_.set(EntryId{id}, WindowUser::Kind::committed);
  return found;
}

bool LogPlayer::commit() {
  // The module lock makes the order of the announcements the order of the slides.
  queue_.world_.queue().lock_module();
  const std::uint64_t slid = window_.slide();
  world_.committed_ += slid;
  for (std::uint64_t i = 0; i < slid; ++i) queue_.change();
  queue_.unlock_module();
  return slid > 0;
}

void LogPlayer::elect() {
  const auto appending = world_.append_lock_.exclusive();
  world_.established_.store(false, in_order);
  world_.was_full_ = false;
  LogFacts::note("elected", ++world_.term_);
}

bool LogPlayer::write_barrier() {
  const auto appending = world_.append_lock_.exclusive();
  world_.barrier_refused_ = !window_.set(EntryId{world_.next_id_.get()}, WindowUser::Kind::special);
  if (world_.barrier_refused_) return false;
  world_.next_id_.add(1);
  world_.past_barrier_ = world_.next_id_.get();
  world_.established_.store(true, in_order);
  return true;
}

LogWorld::LogWorld(const Scenario& scenario)
    : seed_(scenario.size("seed")),
      window_(part_world(scenario, "window",
                         {{"scheme", scenario.value("scheme")},
                          {"common_size", scenario.value("common_size")},
                          {"special_size", scenario.value("special_size")}})),
      queue_(part_world(scenario, "notify", {{"listeners", 1}, {"capacity", 0}})),
      ring_(part_world(
          scenario, "ring",
          {{"capacity", scenario.value("capacity")}, {"guard", scenario.value("guard")}})) {
  add_caretaker();
  for (std::int64_t slot = 0; slot < scenario.value("special_size"); ++slot)
    acks_.emplace_back(Label{"acks", acks_.size()});
  static_cast<LogQueue&>(*queue_).on_heard = [this] { player().write_to_ring(); };
  retune(scenario);
}

void LogWorld::remove_player(ThreadId id) {
  WorldOf::remove_player(id);
  for (World* each : parts()) each->remove_player(id);
}

std::string LogWorld::retune(const Scenario& scenario) {
  quorum_ = scenario.size("quorum");
  elections_wanted_ = scenario.size("elections");
  has_clients_ = scenario.count_of("client") > 0;
  return {};
}

Verdict LogWorld::first_of(const std::function<Verdict(World&)>& check) {
  for (World* each : parts()) {
    if (Verdict verdict = check(*each)) return verdict;
  }
  return {};
}

Verdict LogWorld::check_always() { return first_of(&World::check_always); }

Verdict LogWorld::check_at_rest(Depth depth) {
  if (Verdict verdict = first_of([depth](World& each) { return each.check_at_rest(depth); }))
    return verdict;
  if (count_in(*window_, "slid") == count_in(*ring_, "offered")) return {};
  return engine::Violation{notify_violation("not-once"),
                           "not every committed entry was offered to the ring exactly once"};
}

Verdict LogWorld::close() { return first_of(&World::close); }

std::vector<Counter> LogWorld::counters() {
  std::vector<Counter> all{{"appended", next_id_.get()},
                           {"acknowledged", total()},
                           {"committed", count_in(*window_, "slid")}};
  for (const char* name : {"accepted", "released"}) all.push_back({name, count_in(*window_, name)});
  all.push_back({"pushed", count_in(*queue_, "pushed")});
  std::ranges::copy(ring_->counters(), std::back_inserter(all));
  return all;
}

std::vector<Gauge> LogWorld::gauges() {
  return {
      {"not yet committed",
       static_cast<double>(next_id_.get() - std::min<std::uint64_t>(next_id_.get(), committed_))}};
}

std::shared_ptr<const Picture> LogWorld::picture(const Viewport& viewport) {
  auto picture = std::make_shared<LogPicture>();
  picture->window = window_->picture(viewport);
  picture->queue = queue_->picture(viewport);
  picture->ring = ring_->picture({});
  picture->term = term_;
  if (!established_.peek())
    picture->leader = barrier_refused_ ? LogPicture::Leader::refused : LogPicture::Leader::elected;
  return picture;
}

std::vector<ThreadId> LogWorld::blame(const engine::Access& wait) {
  std::vector<ThreadId> culprits;
  for (World* each : parts()) culprits.append_range(each->blame(wait));
  return culprits;
}

}  // namespace ringside::core
