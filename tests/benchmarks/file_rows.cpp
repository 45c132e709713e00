#include <QProcess>
#include <QTemporaryDir>
#include <random>

#include "modes/measure/sweep.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/haproxy/ring_maker.hpp"

namespace ringside::bench {

const std::string& large_ring_file() {
  static const QTemporaryDir folder;
  static const std::string path = [] {
    test::RingMaker ring(192, 1 << 30);
    std::mt19937 random;
    while (number(ring.head) < 1 << 20) ring.write(std::string(40 + random() % 200, 'x'));
    return test::RingMaker::save(folder.filePath("large.ring"), ring.bytes());
  }();
  return path;
}

void add_file_rows(Rows& rows) {
  rows.push_back(
      {"file-dump", [] {
         const auto rate_of = [](const QString& program) -> Entrant {
           return [program,
                   path = QString::fromStdString(large_ring_file())](std::chrono::nanoseconds) {
             return (1 << 30) / seconds_taken([&] {
                      if (QProcess::execute("bash", {"-o", "pipefail", "-c",
                                                     program + R"( "$0" | cat >/dev/null)", path,
                                                     PROGRAM}) != 0) {
                        throw std::runtime_error("the dump failed");
                      }
                    });
           };
         };
         return race({rate_of(R"("$1" dump)")}, {rate_of("cat")}, "cat into the same pipe", "bytes",
                     5);
       }});
}

}  // namespace ringside::bench
