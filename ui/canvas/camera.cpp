#include "ui/canvas/camera.h"

namespace stowage::ui {
namespace {

constexpr double fewestSteps = 2;
constexpr double fewestBytes = 8;

// A double cannot tell apart the pixels of a span that is a tiny part of the whole.
double allowedLength(double length, double whole, double least) {
    return std::min(std::max({length, least, whole * 0x1p-40}), whole);
}

Span confined(Span span, double whole, double least) {
    const double length = allowedLength(span.length(), whole, least);
    const double from = std::clamp(span.from, 0.0, whole - length);
    return {from, from + length};
}

Span zoomed(Span span, double factor, double anchor, double whole, double least) {
    const double length = allowedLength(span.length() / factor, whole, least);
    const double from = anchor - (anchor - span.from) * length / span.length();
    return {from, from + length};
}

Span centred(double centre, double length) {
    return {centre - length / 2, centre + length / 2};
}

Span revealing(Span view, Span wanted) {
    constexpr double leastFraction = 0.005;
    constexpr double comfortableFraction = 0.05;
    const double centre = (wanted.from + wanted.to) / 2;
    if (wanted.length() < view.length() * leastFraction) return centred(centre, wanted.length() / comfortableFraction);
    if (wanted.from >= view.from && wanted.to <= view.to) return view;
    return centred(centre, std::max(view.length(), wanted.length() * 1.2));
}

}  // namespace

void Camera::setWorld(World world) {
    const bool allSteps = m_steps.length() >= m_world.steps;
    const bool allHeights = m_heights.length() >= m_world.height() || world.bands.size() != m_world.bands.size();
    m_world = std::move(world);
    show(allSteps ? Span{0, m_world.steps} : m_steps, allHeights ? Span{0, m_world.height()} : m_heights);
}

void Camera::fit() {
    show({0, m_world.steps}, {0, m_world.height()});
}

void Camera::show(Span steps, Span heights) {
    m_steps = confined(steps, m_world.steps, fewestSteps);
    m_heights = confined(heights, m_world.height(), fewestBytes);
    Q_EMIT moved();
}

void Camera::zoom(double stepFactor, double heightFactor, double step, double height) {
    show(zoomed(m_steps, stepFactor, step, m_world.steps, fewestSteps),
         zoomed(m_heights, heightFactor, height, m_world.height(), fewestBytes));
}

void Camera::pan(double across, double up) {
    const auto shifted = [](Span span, double fraction) {
        return Span{span.from + fraction * span.length(), span.to + fraction * span.length()};
    };
    show(shifted(m_steps, across), shifted(m_heights, up));
}

void Camera::reveal(const Box& box) {
    const Band& band = m_world.bands[box.arena];
    const Span steps{static_cast<double>(box.life.first), static_cast<double>(box.life.last + 1)};
    const Span heights{band.heightOf(static_cast<double>(box.offset)),
                       band.heightOf(static_cast<double>(box.offset + box.size))};
    const bool showsEverything =
        m_steps.length() >= m_world.steps && m_world.steps <= 200 && m_heights.length() >= m_world.height();
    if (!showsEverything) show(revealing(m_steps, steps), box.size > 0 ? revealing(m_heights, heights) : m_heights);
}

void Camera::keepInSight(const Box& box) {
    const auto holding = [](Span view, double point) {
        return point >= view.from && point <= view.to ? view : centred(point, view.length());
    };
    show(holding(m_steps, static_cast<double>(box.life.first) + 0.5),
         holding(m_heights, m_world.bands[box.arena].heightOf(static_cast<double>(box.offset))));
}

void Camera::goToStep(Step step) {
    constexpr double mostSteps = 40;
    show(centred(static_cast<double>(step) + 0.5, std::min(m_steps.length(), mostSteps)), {0, m_world.height()});
}

}  // namespace stowage::ui
