file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(stowage_ui STATIC ${sources})
set_target_properties(stowage_ui PROPERTIES AUTOMOC ON)
target_link_libraries(stowage_ui PUBLIC stowage_io Qt6::Widgets Qt6::Svg)
target_compile_definitions(stowage_ui PUBLIC QT_NO_CAST_FROM_ASCII QT_NO_EMIT)
target_compile_definitions(stowage_ui PRIVATE STOWAGE_VERSION="${PROJECT_VERSION}")
stowage_unify(stowage_ui)
stowage_precompile(stowage_ui
    <algorithm> <functional> <map> <memory> <optional> <span> <stop_token> <vector> <fmt/format.h> <tl/expected.hpp>
    <QAction> <QApplication> <QBoxLayout> <QComboBox> <QKeyEvent> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPainterPath>
    <QSettings> <QTableView> <QThreadPool> <QTimer> <QToolButton> <QUndoStack> document/workbench.h)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/icons/* ${PROJECT_SOURCE_DIR}/resources/lessons/* ${PROJECT_SOURCE_DIR}/resources/themes/*)
file(GLOB_RECURSE samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*)

# The resources have a target of their own. As part of stowage_ui, they would make it wait until the core is built.
add_library(stowage_resources OBJECT)
target_link_libraries(stowage_resources PRIVATE Qt6::Core)
target_link_libraries(stowage_ui INTERFACE $<TARGET_OBJECTS:stowage_resources>)
qt_add_resources(stowage_resources resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
qt_add_resources(stowage_resources samples PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${samples})
