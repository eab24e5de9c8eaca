#include "ui/lesson/page_author.h"

#include "core/io/export.h"
#include "core/lesson/marking.h"
#include "ui/exercise/deriving.h"
#include "ui/exercise/placing.h"
#include "ui/look/file_dialogs.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace stowage::ui {
namespace {

// Fails unless the tensors can then be placed by hand.
Result<Solution> planWithoutSharing(Document document) {
    if (document.tensors.size() > Placing::mostBlocks) return fail("it is too large");
    document.options.reuse = ReuseLevel::None;
    auto solution = solve(std::move(document), {.threads = 1, .search = {.effort = 0.05}});
    if (const Status suits = solution ? Placing::checkSuits(solution->problem()) : Status(); !suits)
        return fail(suits.error());
    return solution;
}

// Returns the page as it is, and then with each task that its content allows.
std::vector<LessonPage> variantsOf(const LessonPage& page, const ScenePtr& scene) {
    std::vector<LessonPage> variants{page};
    const auto add = [&](std::string_view view, LessonTask task) {
        variants.push_back({.content = page.content, .view = std::string(view), .task = std::move(task)});
    };
    if (!scene) {
        const auto file = loadContent(page.content, "page", {});
        const auto* loaded = file ? std::get_if<LoadedScript>(&file->content) : nullptr;
        const auto count =
            loaded ? std::ranges::count_if(loaded->script.requests,
                                           [](const ScriptRequest& request) { return request.size.has_value(); })
                   : 0;
        if (count > 0)
            add("allocators",
                {.text = "Predict where each request lands.", .predicted = static_cast<std::size_t>(count)});
        return variants;
    }
    const auto addPlacing = [&](Bytes total) {
        add("place", {.text = fmt::format("Place all the boxes within {}.", formatBytes(total)),
                      .allowed = {AllowedChange::Pins},
                      .mostTotal = total,
                      .placed = true});
    };
    const Problem& problem = scene->problem();
    if (Placing::checkSuits(problem)) {
        addPlacing(scene->solution().total());
        if (scene->solution().planner().greedy)
            add("plan", {.text = "Predict where each box lands.", .predicted = problem.blocks.size()});
    } else if (const auto unshared = planWithoutSharing(problem.document)) {
        addPlacing(unshared->total());
        variants.back().content = jsonOf(unshared->problem().document);
    }
    if (Deriving::checkSuits(problem))
        add("derive",
            {.text = "Draw the lifetime of every tensor.", .allowed = {AllowedChange::Lifetimes}, .derived = true});
    return variants;
}

}  // namespace

void PageAuthor::ask(const LessonPage& page, const ScenePtr& scene) {
    auto* dialog = new QDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"Add This as a Page"_s);
    auto* text = new QPlainTextEdit;
    text->setAccessibleName(u"Text of the page"_s);
    text->setPlaceholderText(u"What the learner reads. {total} and {peak} stand for the numbers in front of them."_s);
    setKind(text, u"field"_s);
    text->setTabChangesFocus(true);
    const std::vector<LessonPage> variants = variantsOf(page, scene);
    QComboBox* task = makeComboBox(u"Task"_s);
    for (const LessonPage& variant : variants) task->addItem(variant.task ? uiText(variant.task->text) : u"None"_s);
    auto* file = new ElidedLabel({}, Qt::ElideLeft);
    file->setText(m_path.isEmpty() ? u"a new one"_s : m_path);
    QLabel* problem = makeWrappingLabel({}, u"bad"_s);
    const auto chooser = [this, file](bool startsLesson) {
        return [=, this](const QString& path) {
            m_path = path;
            m_startsLesson = startsLesson;
            file->setText(path);
        };
    };
    const auto askForNew = [=, this](const PathReceiver& receive) {
        askPathToWrite(dialog, m_settings, u"New Lesson"_s, u"My lesson"_s, {{u"Lesson"_s, u".json"_s}}, receive);
    };
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(u"Add the Page"_s, QDialogButtonBox::AcceptRole)->setDefault(true);
    auto* form = new QFormLayout(dialog);
    form->addRow(u"&Text"_s, text);
    form->addRow(u"Tas&k"_s, task);
    form->addRow(u"Lesson"_s, makeRow({{file, 1},
                                       makeButton(u"New…"_s, u"Start a lesson, whose title is its file's name"_s,
                                                  [=] { askForNew(chooser(true)); }),
                                       makeButton(u"Existing…"_s, u"Add the page at the end of a lesson"_s,
                                                  [=, this] { askPathToOpen(dialog, m_settings, chooser(false)); })}));
    form->addRow(problem);
    form->addRow(buttons);

    const auto add = [=, this] {
        LessonPage written = variants[task->currentIndex()];
        written.text = text->toPlainText().trimmed().toStdString();
        const Status added = append(written, QFileInfo(m_path).completeBaseName());
        added ? dialog->accept() : problem->setText(asSentence(uiText(added.error().message)));
    };
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
        if (!m_path.isEmpty()) {
            add();
            return;
        }
        askForNew([=](const QString& path) {
            chooser(true)(path);
            add();
        });
    });
    dialog->resize(560, 320);
    dialog->open();
}

// The file is read again each time, so that edits that were made to it in the meantime stay.
Status PageAuthor::append(const LessonPage& page, const QString& title) {
    if (page.text.empty()) return fail("type the text of the page");
    if (Status valid = checkPlaceholders(page.text); !valid) return valid;
    Lesson lesson{.title = title.toStdString()};
    if (!m_startsLesson) {
        const auto file = loadFile(m_path, {});
        if (!file) return fail(file.error());
        if (!std::holds_alternative<Lesson>(file->content))
            return fail("{}: this is not a lesson", m_path.toStdString());
        lesson = std::get<Lesson>(file->content);
    }
    lesson.pages.push_back(page);
    return saveLesson(lesson, m_path.toStdString()).map([&] {
        m_startsLesson = false;
        Q_EMIT reported(uiText("Added page {} to {}", lesson.pages.size(), m_path.toStdString()));
    });
}

}  // namespace stowage::ui
