#include "ui/sweep/sweep_job.h"

#include "core/model/sizing.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

// Returns the dimension with the largest value, which is a length more often than a batch.
std::string likeliestDimension(const Document& document) {
    if (document.dimensions.empty()) return {};
    return std::ranges::max(document.dimensions, {}, [&](const std::string& name) {
        const auto bound = document.options.dims.find(name);
        return bound == document.options.dims.end() ? 1 : QString::fromStdString(bound->second).toLongLong();
    });
}

}  // namespace

SweepJob::SweepJob(const Session& session, const PlanJob& planJob) : m_session(session), m_planJob(planJob) {
    connect(&session, &Session::opened, this, [this] {
        m_request = {};
        take(nullptr);
        refresh();
    });
    connect(&session, &Session::changed, this, &SweepJob::refresh);
}

void SweepJob::setRequest(SweepRequest request) {
    m_request = std::move(request);
    refresh();
}

void SweepJob::setWanted(bool wanted) {
    m_wanted = wanted;
    refresh();
}

void SweepJob::cancel() {
    m_jobs.cancel();
    take(nullptr, u"The sweep was cancelled. Choose a dimension to start it again."_s);
}

// A new value for the swept dimension does not change the curve, unless the value is beyond the default range.
bool SweepJob::stillHolds() const {
    if (!m_sweep || m_request != m_answered) return false;
    Document document = m_session.document();
    const auto values = dimensionValues(document, document.options);
    if (!values || (!m_request.range && values->at(m_request.dimension) > m_sweep->points.back().value)) return false;
    Options options = document.options;
    options.dims.erase(m_request.dimension);
    const auto& earlier = m_sweep->document.options.dims;
    if (const auto bound = earlier.find(m_request.dimension); bound != earlier.end()) options.dims.insert(*bound);
    auto resizing = resizingFor(document, std::move(options));
    if (resizing) applyEdit(document, std::move(resizing->edit));
    return document == m_sweep->document;
}

void SweepJob::refresh() {
    m_jobs.cancel();
    const Document& document = m_session.document();
    if (document.dimensions.empty()) {
        take(nullptr, capabilitiesOf(document).hasTrace
                          ? u"A recorded run can be swept only together with a second one."_s
                          : u"This file has no symbolic dimensions to sweep. An ONNX model may have some."_s);
        return;
    }
    if (!m_wanted || stillHolds()) {
        take(m_sweep);
        return;
    }
    if (m_request.dimension.empty()) m_request.dimension = likeliestDimension(document);
    const QString description = uiText("Sweeping {}", m_request.dimension);
    setBusy(description);
    Q_EMIT changed();
    m_jobs.start(
        [this, description, document, request = m_request, context = m_planJob.context()](const Job& job) mutable {
            context.stop = job.stop();
            context.onProgress = [&](double fraction) { job.post([=, this] { setBusy(description, fraction); }); };
            job.post([this, request, sweep = sweepDimension(document, request, context)] {
                m_answered = request;
                if (sweep) take(std::make_shared<const DimensionSweep>(*sweep));
                if (!sweep) take(nullptr, asSentence(uiText(sweep.error().message)));
            });
        });
}

void SweepJob::take(std::shared_ptr<const DimensionSweep> sweep, const QString& whyNone) {
    m_sweep = std::move(sweep);
    m_whyNone = whyNone;
    setIdle();
    Q_EMIT changed();
}

}  // namespace stowage::ui
