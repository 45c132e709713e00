#pragma once

#include <QTest>
#include <ringside/window/window.hpp>

namespace ringside::test {

inline void add_a_row_for_each_scheme() {
  QTest::addColumn<int>("scheme");
  for (const int scheme : {1, 2, 3}) QTest::addRow("scheme %d", scheme) << scheme;
}

/// Runs `test` on the type of window that the row names.
template <class Value, class Test>
void with_scheme(Test test) {
  QFETCH_GLOBAL(int, scheme);
  if (scheme == 1) test(std::type_identity<WindowScheme1<Value>>());
  if (scheme == 2) test(std::type_identity<WindowScheme2<Value>>());
  if (scheme == 3) test(std::type_identity<WindowScheme3<Value>>());
}

}  // namespace ringside::test
