#include <QGraphicsTextItem>
#include <QGraphicsView>

#include "files/catalog.hpp"
#include "modes/explore/explore.hpp"
#include "modes/step/step_run.hpp"
#include "tests/search/mix.hpp"
#include "tests/support/test.hpp"
#include "ui/charts/chart.hpp"
#include "ui/files/poster.hpp"
#include "ui/modes/step_spans.hpp"
#include "ui/text.hpp"
#include "ui/views/ring_geometry.hpp"
#include "ui/views/view_card.hpp"
#include "ui/views/window_geometry.hpp"

namespace ringside::test {

class ViewsTest : public QObject {
  Q_OBJECT

  static int pixels_of(const QImage& image, const QColor& colour) {
    const auto* first = reinterpret_cast<const QRgb*>(image.constBits());
    return static_cast<int>(std::count(first, first + image.sizeInBytes() / 4, colour.rgb()));
  }

 private Q_SLOTS:
  void a_point_of_the_band_maps_back_to_its_byte() {
    for (const std::uint64_t capacity : {3, 64, 1000, 64 << 20}) {
      const ui::RingGeometry geometry({640, 380}, capacity);
      for (const std::uint64_t offset : {std::uint64_t{0}, capacity / 3, 5 * capacity - 1}) {
        QCOMPARE(geometry.index_at(geometry.point(geometry.turn_of(offset), geometry.middle())),
                 offset % capacity);
      }
      QVERIFY(!geometry.index_at(geometry.centre));
    }
  }

  void entry_cards_stay_readable_and_inside() {
    for (const std::uint64_t slots : {2, 12, 65'536}) {
      const ui::WindowGeometry geometry({640, 380}, slots);
      QVERIFY(geometry.card(0).width() >= 44);
      QVERIFY(QRectF(0, 0, 640, 380).contains(geometry.card(geometry.cards - 1)));
      QCOMPARE(geometry.has_overview, slots > 12);
    }
  }

  void tooltips_say_what_is_under_the_pointer() {
    core::StepRun run(mix("window special_size=2", "set 0 > get 0; revert"));
    run.finish_operation(0);
    ui::ViewSurface surface;
    surface.resize(640, 380);
    surface.set_structure(*run.play().scenario.structure);
    surface.show_frame(std::make_shared<core::Frame>(run.frame(surface.viewport())));
    QCOMPARE(surface.hint_at(ui::WindowGeometry({640, 380}, 2).card(0).center().toPoint()),
             "Id 0, in slot 0: USE, count 2.\nPinned by thread 1.");
    QVERIFY(!ui::plain_tooltip("<img src=x>").contains("<img"));
  }

  void every_violation_is_marked_in_the_picture_in_both_themes() {
    for (const std::string& name : core::built_in_names()) {
      core::StepRun run(core::load_scenario(name));
      if (run.play().scenario.flaw == nullptr) continue;
      run.follow(explore(run.play(), {}).schedule);
      for (const ui::Theme* theme : {&ui::Theme::dark(), &ui::Theme::light()}) {
        const auto view = ui::make_view(*run.play().scenario.structure);
        const auto alarm_in = [&](const core::Frame& frame) {
          QImage image(640, 380, QImage::Format_RGB32);
          image.fill(theme->card);
          QPainter painter(&image);
          ui::Canvas canvas(painter, *theme);
          view->paint(canvas, image.size(), frame);
          return pixels_of(image, theme->bad);
        };
        core::Frame frame = run.frame(view->viewport({640, 380}));
        const int marked = alarm_in(frame);
        // Other things are drawn in that colour too.
        frame.violation.reset();
        QVERIFY2(marked > alarm_in(frame) + 15, name.c_str());
      }
    }
  }

  void a_chart_keeps_its_labels_by_its_points_when_it_is_resized() {
    ui::Chart chart("chart");
    chart.show_curves({{.name = "a", .colour = Qt::red, .points = {{0, 10}}}}, {});
    chart.show();
    for (const int height : {200, 400, 300}) {
      chart.resize(400, height);
      QCoreApplication::processEvents();
      double zero = -100;
      for (const QGraphicsItem* item : chart.findChild<QGraphicsView*>()->items()) {
        const auto* label = dynamic_cast<const QGraphicsTextItem*>(item);
        if (label != nullptr && label->toPlainText() == "0")
          zero = label->sceneBoundingRect().center().y();
      }
      QVERIFY2(std::abs(zero - chart.position_of({0, 0}).y()) < 3,
               qPrintable(QString::number(zero)));
    }
  }

  void a_long_scan_is_folded_into_one_column() {
    core::StepRun run(mix("ring capacity=16", QString("write 0;").repeated(7) + "> write 12"));
    run.finish_operation(0);
    const ui::StepColumns columns(run.steps());
    QCOMPARE(columns.size(), run.steps().size() - 6);
    QCOMPARE(columns.position_after(1.5), 8U);
  }
};

const bool views_test = enrol<ViewsTest>("views_test");

}  // namespace ringside::test

#include "views_test.moc"
