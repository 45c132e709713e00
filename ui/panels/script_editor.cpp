#include "ui/panels/script_editor.hpp"

#include <QScopedValueRollback>
#include <QToolButton>
#include <ranges>

#include "modes/explore/stage.hpp"
#include "ui/text.hpp"
#include "ui/theme/theme.hpp"

namespace ringside::ui {

using core::Scenario;

namespace {

constexpr int longest_line = 1'000'000;

QString text_of(const core::Script& script) {
  QStringList texts;
  for (const core::Operation& operation : script) texts << qt(operation.text);
  return texts.join("; ");
}

void mark(QLineEdit& field, QLabel& label, const QString& error) {
  label.setText(error);
  label.setVisible(!error.isEmpty());
  set_style_property(field, "wrong", !error.isEmpty());
}

}  // namespace

ScriptEditor::ScriptEditor(Document& document)
    : document_(document), column_(tight<QVBoxLayout>(this, 4)) {
  connect(&document, &Document::changed, this, [this] {
    if (!applying_) rebuild();
  });
  rebuild();
}

// Another mode's editor may have been typed in meanwhile.
void ScriptEditor::showEvent(QShowEvent* /*event*/) {
  if (document_.draft() && document_.draft()->fields != texts()) rebuild();
}

std::vector<QLineEdit*> ScriptEditor::fields() const {
  std::vector<QLineEdit*> all;
  for (const Line& line : lines_) {
    if (line.name != nullptr) all.push_back(line.name);
    all.push_back(line.script);
  }
  return all;
}

QStringList ScriptEditor::texts() const {
  QStringList all;
  for (const QLineEdit* field : fields()) all << field->text();
  return all;
}

void ScriptEditor::show_draft(const Document::Draft& draft) {
  for (const auto& [field, text] : std::views::zip(fields(), draft.fields)) {
    if (field->text() == text) continue;
    field->setText(text);
    field->setModified(true);
  }
  try {
    read_lines().check();
  } catch (const core::BadInput& error) {
    show_error(error, 0);
  }
}

void ScriptEditor::show_error(const core::BadInput& error, std::size_t otherwise) {
  bool names_a_line = false;
  const std::size_t named = qt(error.origin()).toULongLong(&names_a_line);
  const Line& line = lines_.at(names_a_line ? named : otherwise);
  mark(*line.script, *line.error, as_sentence(error.cause()));
}

void ScriptEditor::rebuild() {
  const std::optional<Document::Draft>& draft = document_.draft();
  shown_ = with_scripts(document_.scenario());
  if (draft) shown_.threads = draft->threads;
  clear(*column_);
  lines_.clear();
  add_line("Setup, which runs first", shown_.setup, {});
  for (std::size_t i = 0; i < shown_.threads.size(); ++i)
    add_line(qt(shown_.threads[i].name), shown_.threads[i].script, i);
  for (const auto& listener : shown_.listeners) {
    add_line(qformat("In the first callback to {}", listener.name), listener.script, {});
  }
  QPushButton* add = button("Add a thread");
  connect(add, &QPushButton::clicked, this, [this] { add_thread(); });
  column_->addWidget(add);

  QStringList forms;
  QStringList meanings;
  for (const core::OperationForm& form : shown_.structure->operations) {
    forms << qt(form.pattern);
    meanings << qt(form.pattern) + ": " + qt(form.help);
  }
  QLabel* help = wrapping_label("Operations: " + forms.join("; "), "muted");
  help->setToolTip(plain_tooltip(meanings.join('\n')));
  column_->addWidget(help);
  column_->addStretch();
  if (draft) show_draft(*draft);
}

void ScriptEditor::add_line(const QString& name, const core::Script& script,
                            std::optional<std::size_t> thread) {
  const std::size_t index = lines_.size();
  const Line line{thread ? new QLineEdit(name) : nullptr, new QLineEdit,
                  wrapping_label({}, "error")};
  if (thread) {
    auto* remove = new QToolButton;
    remove->setObjectName("stepper");
    remove->setText("×");
    remove->setAccessibleName("Remove " + name);
    remove->setEnabled(shown_.threads.size() > 1);
    connect(remove, &QToolButton::clicked, this, [this, thread] { remove_thread(*thread); });
    line.name->setAccessibleName("Name of " + name);
    line.name->setFont(text_font(13, QFont::DemiBold));
    auto* row = tight<QHBoxLayout>(nullptr, 2);
    row->addWidget(line.name, 1);
    row->addWidget(remove);
    column_->addLayout(row);
  } else {
    column_->addWidget(wrapping_label(name, "muted"));
  }
  line.script->setObjectName("script");
  line.script->setAccessibleName("Script: " + name);
  line.script->setFont(code_font(12));
  line.script->setMaxLength(longest_line);
  line.script->setText(text_of(script));
  line.script->setCursorPosition(0);
  line.error->hide();
  column_->addWidget(line.script);
  column_->addWidget(line.error);
  column_->addSpacing(6);
  for (QLineEdit* field : {line.name, line.script}) {
    if (field == nullptr) continue;
    connect(field, &QLineEdit::textEdited, this,
            [this] { document_.set_draft({shown_.threads, texts()}); });
    connect(field, &QLineEdit::editingFinished, this, [this, field, index] {
      if (field->isModified()) apply(index);
    });
  }
  lines_.push_back(line);
}

void ScriptEditor::add_thread() {
  apply(lines_.size() - 1, [](Scenario& edited) {
    std::string name;
    for (std::size_t n = edited.threads.size() + 1;
         name.empty() || std::ranges::count(edited.threads, name, &core::ThreadGroup::name) > 0;
         ++n) {
      name = "thread " + std::to_string(n);
    }
    edited.threads.push_back({name});
  });
}

void ScriptEditor::remove_thread(std::size_t thread) {
  lines_[thread + 1].script->clear();
  apply(thread + 1, [thread](Scenario& edited) {
    edited.threads.erase(edited.threads.begin() + static_cast<std::ptrdiff_t>(thread));
  });
}

/// Each part's origin is the index of its line.
Scenario ScriptEditor::read_lines() const {
  Scenario edited = shown_;
  std::size_t index = 0;
  const auto read_script = [&] {
    const core::ScriptLine line{lines_[index].script->text().toStdString(), std::to_string(index)};
    ++index;
    return parse_script(edited.structure->operations, {line});
  };
  edited.setup = read_script();
  for (core::ThreadGroup& thread : edited.threads) {
    thread.origin = std::to_string(index);
    thread.name =
        core::checked_thread_name(lines_[index].name->text().toStdString(), thread.origin);
    thread.script = read_script();
  }
  for (core::ListenerSpec& listener : edited.listeners) listener.script = read_script();
  return edited;
}

void ScriptEditor::apply(std::size_t edited, const std::function<void(Scenario&)>& further) {
  for (const Line& line : lines_) mark(*line.script, *line.error, {});
  try {
    Scenario scenario = read_lines();
    if (further) further(scenario);
    const QScopedValueRollback guard(applying_, true);
    document_.set_scripts(std::move(scenario));
  } catch (const core::BadInput& error) {
    return show_error(error, edited);
  }
  for (QLineEdit* field : findChildren<QLineEdit*>()) field->setModified(false);
  if (further) rebuild();
}

}  // namespace ringside::ui
