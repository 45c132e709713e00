/// Explore, turned on the library itself.

#include <QRegularExpression>
#include <set>

#include "files/source_text.hpp"
#include "modes/explore/explore.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"

namespace ringside::test {

using namespace core;
using engine::Site;

class LibraryTest : public QObject {
  Q_OBJECT

  /// The statement at the site, and the comment that leads up to it, as one line.
  static QString text_about(const Site& site) {
    QString text;
    for (std::uint32_t line = site.line; line + 4 > site.line; --line) {
      const std::string_view here = source_line(site.file, line);
      if (line != site.line && (here.empty() || here.ends_with(';') || here.ends_with('}'))) break;
      text.prepend(QString::fromUtf8(here.data(), std::ssize(here)).remove("// ") + " ");
    }
    return text;
  }

  std::vector<Scenario> mixes_ = mixes_in("mixes.txt");
  std::map<Site, std::set<std::size_t>> reached_by_;
  std::set<Site> ordering_;

 private Q_SLOTS:
  void every_mix_holds() {
    for (std::size_t i = 0; i < mixes_.size(); ++i) {
      std::set<std::pair<const char*, std::uint32_t>> seen;
      const auto note_site = [&](const engine::Access& access) {
        if (!access.is_atomic() ||
            !seen.emplace(access.where.file_name(), access.where.line()).second)
          return;
        const Site site = Site::of(access.where);
        reached_by_[site].insert(i);
        if (access.order != std::memory_order_relaxed && site.file.starts_with("core/ringside"))
          ordering_.insert(site);
      };
      const Exploration found = explore(Play(mixes_[i]), {.instruments = {.on_access = note_site}});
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
      const Exploration found = explore(Play(each), {});
      QVERIFY2(found.result == Exploration::Result::holds, each.name.c_str());
    }
  }

  void the_mixes_reach_every_atomic_operation() {
    static const QRegularExpression operation(R"(\.(load|store|fetch_\w+|compare_exchange_\w+)\()");
    int operations = 0;
    for (const auto& [path, text] : embedded_files()) {
      const bool is_structure =
          path.starts_with("core/ringside/") &&
          (!path.starts_with("core/ringside/sync") || path.ends_with("waiters.hpp"));
      const QStringList lines = QString::fromUtf8(text.data(), std::ssize(text)).split('\n');
      for (std::uint32_t line = 1; is_structure && line <= lines.size(); ++line) {
        if (!lines[line - 1].contains(operation)) continue;
        ++operations;
        QVERIFY2(reached_by_.contains({std::string(path), line}), qPrintable(lines[line - 1]));
      }
    }
    QVERIFY(operations > 50);
  }

  void each_order_is_caught_when_weakened_or_says_why_it_is_needed() {
    QVERIFY(ordering_.size() > 30);
    // It is one of the large mixes, but fails soon if it is going to.
    const Scenario three_movers =
        mix("window scheme=2 special_size=2", "set 0 > move | set 1; move | try_move");
    QStringList unexplained;
    for (const Site& site : ordering_) {
      if (text_about(site).contains("Explore cannot see this")) continue;
      const auto catches = [&](const Scenario& each) {
        return explore(Play(each), {.instruments = {.weakened = site}}).violation.has_value();
      };
      const bool caught = std::ranges::any_of(reached_by_[site],
                                              [&](std::size_t i) { return catches(mixes_[i]); }) ||
                          catches(three_movers);
      if (!caught) unexplained << QString("%1:%2").arg(site.file.c_str()).arg(site.line);
    }
    QVERIFY2(unexplained.isEmpty(), qPrintable(unexplained.join(' ')));
  }
};

const bool library_test = enrol<LibraryTest>("library_test");

}  // namespace ringside::test

#include "library_test.moc"
