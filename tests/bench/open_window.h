#pragma once

#include "ui/plan/plan_tab.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

namespace stowage::bench {

// The real window, offscreen at 1600 by 960, with settings and files of its own.
struct OpenWindow {
    OpenWindow() {
        bench.appearance.setMotion(false);
        window.resize(1600, 960);
        window.show();
    }

    QTemporaryDir folder;
    QSettings settings{folder.filePath(QStringLiteral("settings.ini")), QSettings::IniFormat};
    ui::Workbench bench{settings};
    ui::MainWindow window{bench};
    ui::PlanCanvas& canvas = window.findChild<ui::PlanTab*>()->canvas();
};

}  // namespace stowage::bench
