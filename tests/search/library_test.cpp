/// Explore, turned on the library itself.

#include <format>
#include <ranges>
#include <set>

#include "files/knobs.hpp"
#include "modes/explore/explore.hpp"
#include "modes/measure/sweep.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;
using engine::Site;

class LibraryTest : public QObject {
  Q_OBJECT

  static std::vector<Knob> library_knobs() {
    const auto is_ours = [](const Knob& each) {
      return each.site.file.starts_with("core/ringside");
    };
    return {std::from_range, knobs() | std::views::filter(is_ours)};
  }

  static std::vector<engine::Order> just_weaker_than(const Knob& knob) {
    std::vector<engine::Order> orders;
    for (const engine::Order order : engine::orders_for(knob.action)) {
      if (!engine::is_weaker(order, knob.written)) continue;
      std::erase_if(orders, [&](engine::Order each) { return engine::is_weaker(each, order); });
      orders.push_back(order);
    }
    return orders;
  }

  std::vector<Scenario> mixes_ = mixes_in("mixes.txt");
  std::map<Site, std::vector<std::size_t>> reached_by_;
  std::vector<std::uint64_t> executions_;  // of each mix

 private Q_SLOTS:
  void every_mix_holds() {
    for (std::size_t i = 0; i < mixes_.size(); ++i) {
      std::set<std::pair<const char*, std::uint32_t>> seen;
      const auto note_site = [&](const engine::Access& access) {
        if (seen.emplace(access.where.file_name(), access.where.line()).second)
          reached_by_[Site::of(access.where)].push_back(i);
      };
      const Exploration found = explore(Play(mixes_[i]), {.instruments = {.on_access = note_site}});
      executions_.push_back(found.executions);
      QVERIFY2(
          found.result == Exploration::Result::holds,
          (mixes_[i].name + ": " + found.violation.value_or(engine::Violation{}).message).c_str());
    }
  }

  void a_move_leaves_nothing_that_could_slide() {
    for (const QString scheme : {"1", "2", "3"}) {
      const Play play(mix("window special_size=2 scheme=" + scheme,
                          "set 0; set 1 > get 1; try_move; revert | move"));
      std::set<std::uint64_t> totals;
      engine::search(
          play.maker(), {.on_run = [&](engine::Execution& run, const auto&) {
            for (const Counter& each : static_cast<Stage&>(run.subject()).world().counters()) {
              if (run.is_over() && each.name == "slid") totals.insert(each.value);
            }
            return true;
          }});
      QCOMPARE(totals, std::set<std::uint64_t>{2});
    }
  }

  void end_is_exact_while_the_only_entry_slides_out() {
    for (const QString& settings : expanded("window scheme={1,2,3} special_size={1,2,3}")) {
      const Play play(mix(settings, "set 0 > end | move"));
      std::set<std::string> ends;
      engine::search(play.maker(), {.on_run = [&](engine::Execution& run, const auto&) {
                       for (const engine::Note& note : run.notes()) {
                         if (note.thread == play.cast.members()[0].id)
                           ends.insert(notation_of(note.result));
                       }
                       return true;
                     }});
      QCOMPARE(ends, std::set<std::string>{"found-end(1)"});
    }
  }

  void every_large_mix_holds() {
    if (!is_soak()) QSKIP("./run soak searches these");
    for (const Scenario& each : mixes_in("large_mixes.txt")) {
      const Exploration found = explore(Play(each), {.jobs = cores()});
      QVERIFY2(found.result == Exploration::Result::holds, each.name.c_str());
    }
  }

  void the_mixes_reach_every_atomic_operation() {
    QVERIFY(std::ranges::distance(library_knobs()) > 50);
    for (const Knob& knob : library_knobs())
      QVERIFY2(reached_by_.contains(knob.site), knob.name.c_str());
  }

  void each_order_is_caught_when_it_is_weakened_at_all() {
    QStringList needless;
    for (const Knob& knob : library_knobs()) {
      auto& mixes = reached_by_[knob.site];
      std::ranges::sort(mixes, {}, [this](std::size_t i) { return executions_[i]; });
      for (const engine::Order order : just_weaker_than(knob)) {
        const auto catches = [&](std::size_t i) {
          const engine::Rules weakened{.orders = {{knob.site, order}}};
          return verdict_under(weakened, Play(mixes_[i]), {}) == Exploration::Result::violated;
        };
        if (std::ranges::none_of(mixes, catches))
          needless << std::format("{} could be {}", knob.name, engine::name_of(order)).c_str();
      }
    }
    QVERIFY2(needless.isEmpty(), qPrintable(needless.join('\n')));
  }
};

const bool library_test = enrol<LibraryTest>("library_test");

}  // namespace ringside::test

#include "library_test.moc"
