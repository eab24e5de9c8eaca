#include "ui/window/figure_setup.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>

namespace stowage::ui {
namespace {

struct NumberSetting {
    QLatin1StringView key;
    QLatin1StringView label;
    int least;
    int usual;
    int most;

    int valueIn(const QSettings& settings) const { return std::clamp(settings.value(key, usual).toInt(), least, most); }
};

constexpr NumberSetting figureWidth{"figure/width"_L1, "Width"_L1, 400, defaultFigureSize.width(), 8192};
constexpr NumberSetting figureHeight{"figure/height"_L1, "Height"_L1, 300, defaultFigureSize.height(), 8192};
constexpr NumberSetting figureTextSize{"figure/textSize"_L1, "Type size"_L1, 8, Theme::ordinaryTextSize, 40};
constexpr auto figureLegendKey = "figure/legend"_L1;
constexpr auto figureGreyscaleKey = "figure/greyscale"_L1;
constexpr QSize previewSize{560, 400};

QPixmap previewOf(const Figure& figure, double pixelRatio) {
    const QSize size = figure.size.scaled(previewSize, Qt::KeepAspectRatio);
    QPixmap pixmap(size * pixelRatio);
    pixmap.setDevicePixelRatio(pixelRatio);
    pixmap.fill(figure.background);
    QPainter painter(&pixmap);
    const double scale = static_cast<double>(size.width()) / figure.size.width();
    painter.scale(scale, scale);
    figure.paint(painter);
    return pixmap;
}

}  // namespace

FigureStyle FigureSetup::style() const {
    const QSettings& settings = m_bench.settings;
    const bool isGrey = settings.value(figureGreyscaleKey).toBool();
    const Theme theme =
        loadTheme(m_bench.appearance.isDark() && !isGrey ? u"dark"_s : u"light"_s, figureTextSize.valueIn(settings));
    return {{figureWidth.valueIn(settings), figureHeight.valueIn(settings)},
            isGrey ? inGreyscale(theme) : theme,
            m_title,
            settings.value(figureLegendKey, true).toBool()};
}

void FigureSetup::edit(QWidget* window, const Tab& tab) {
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"Figure Setup"_s);
    QLabel* preview = makeLabel();
    preview->setFixedSize(previewSize);
    preview->setAlignment(Qt::AlignCenter);
    const auto showPreview = [this, preview, &tab] {
        const auto figure = tab.figure(style());
        figure ? preview->setPixmap(previewOf(*figure, preview->devicePixelRatio()))
               : preview->setText(u"There is no picture yet."_s);
    };
    const auto store = [this, showPreview](QLatin1StringView key) {
        return [this, showPreview, key](auto value) {
            m_bench.settings.setValue(key, value);
            showPreview();
        };
    };

    auto* form = new QFormLayout;
    for (const NumberSetting& setting : {figureWidth, figureHeight, figureTextSize}) {
        auto* number = new QSpinBox;
        number->setAccessibleName(setting.label);
        number->setRange(setting.least, setting.most);
        number->setSuffix(u" px"_s);
        number->setValue(setting.valueIn(m_bench.settings));
        QObject::connect(number, &QSpinBox::valueChanged, dialog,
                         [keep = store(setting.key)](int value) { keep(value); });
        form->addRow(setting.label, number);
    }
    auto* title = new QLineEdit(m_title.value_or(QString()));
    title->setAccessibleName(u"Title"_s);
    title->setPlaceholderText(u"the usual one"_s);
    title->setToolTip(u"Type a space for no title"_s);
    QObject::connect(title, &QLineEdit::textEdited, dialog, [this, showPreview](const QString& text) {
        m_title = text.isEmpty() ? std::nullopt : std::optional(text.trimmed());
        showPreview();
    });
    form->addRow(u"Title"_s, title);
    for (const auto& [text, key, usual] :
         {std::tuple(u"Legend"_s, figureLegendKey, true), std::tuple(u"Greyscale"_s, figureGreyscaleKey, false)}) {
        auto* box = new QCheckBox(text);
        box->setAccessibleName(text);
        box->setChecked(m_bench.settings.value(key, usual).toBool());
        QObject::connect(box, &QCheckBox::toggled, dialog, [keep = store(key)](bool value) { keep(value); });
        form->addRow(box);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    dialog->setLayout(makeColumn({makeRow({form, preview}, {.spacing = 16}), buttons}, {.margins = {16, 16, 16, 12}}));
    showPreview();
    dialog->open();
}

}  // namespace stowage::ui
