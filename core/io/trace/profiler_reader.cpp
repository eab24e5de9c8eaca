#include "core/io/encoding.h"
#include "core/io/trace/chrome_events.h"
#include "core/io/trace/recording.h"
#include "core/torch/call_site.h"

#include <charconv>
#include <ranges>
#include <unordered_map>

// The Chrome traces that torch.profiler exports.
namespace stowage {
namespace trace {
namespace {

constexpr double fractionAfterParsing = 0.9;

// Device types are numbered as in c10::DeviceType.
std::string poolOf(std::int64_t type, std::int64_t id) {
    constexpr auto names = std::to_array<std::pair<std::int64_t, std::string_view>>(
        {{1, "cuda"}, {6, "hip"}, {9, "xla"}, {12, "xpu"}, {13, "mps"}, {15, "hpu"}});
    if (type == 0) return defaultPoolName;
    const auto* known = std::ranges::find(names, type, [](const auto& entry) { return entry.first; });
    return fmt::format("{}:{}", known == names.end() ? fmt::format("device{}", type) : known->second,
                       std::max<std::int64_t>(id, 0));
}

// A frame's name looks like "model.py(42): forward". Built-in functions and modules have no file.
Frame pythonFrame(const std::string& name) {
    const std::size_t close = name.find("): ");
    const std::size_t open = close == std::string::npos ? close : name.rfind('(', close);
    std::int64_t line = 0;
    if (open == std::string::npos || std::from_chars(&name[open + 1], &name[close], line).ptr != &name[close])
        return {.function = name.substr(0, name.find(" of ", name.starts_with("<built-in") ? 0 : name.size()))};
    return {name.substr(close + 3), name.substr(0, open), line};
}

class ProfilerReader {
public:
    Recording read(std::string_view bytes, const ReadContext& context) {
        forEachChromeEvent(bytes, ReadProgress(context, bytes.size(), 0, fractionAfterParsing),
                           [this](const ChromeEvent& event) {
                               const std::string& name = event.fields[ChromeEvent::Name];
                               if (name == "[memory]" || name == "[OutOfMemory]") {
                                   addMemoryEvent(event);
                               } else if (event.fields[ChromeEvent::Phase] == "X") {
                                   addCall(event);
                               }
                           });
        if (m_recording.events.empty())
            reject("the trace has no memory events; record it with torch.profiler.profile(profile_memory=True)");
        for (auto& entry : m_threads) findStacks(entry.second);
        std::ranges::stable_sort(m_recording.events, {}, &Event::time);
        m_recording.isTimed = true;
        return std::move(m_recording);
    }

private:
    struct Call {
        double from = 0;
        double to = 0;
        std::uint32_t frame = 0;  // An index into m_callees.
    };
    struct Thread {
        std::vector<Call> calls;
        std::vector<std::size_t> requests;  // Indices of the events that ask for memory or free it.
    };
    // Most calls allocate nothing, so a frame enters the table of stacks only when one needs it.
    struct Callee {
        Frame frame;
        std::optional<FrameId> id;
    };

    Thread& threadOf(const ChromeEvent& event) {
        return m_threads[event.fields[ChromeEvent::Process] + '/' + event.fields[ChromeEvent::Thread]];
    }

    std::uint32_t deviceOf(const ChromeEvent& event) {
        const auto numberOr0 = [&](ChromeEvent::Field field) { return event.has(field) ? event.integer(field) : 0; };
        const std::string pool = poolOf(numberOr0(ChromeEvent::DeviceType), numberOr0(ChromeEvent::DeviceId));
        const auto [entry, isNew] = m_devices.try_emplace(pool, static_cast<std::uint32_t>(m_devices.size()));
        if (isNew) m_recording.devices.push_back({.pool = pool});
        return entry->second;
    }

    void addMemoryEvent(const ChromeEvent& source) {
        if (m_recording.events.size() >= 2 * maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
        const std::int64_t change = source.integer(ChromeEvent::Size);
        const auto total = [&](ChromeEvent::Field field) {
            return source.has(field) ? source.integer(field) : Event::notGiven;
        };
        Event event{.kind = Event::Kind::Failure,
                    .device = deviceOf(source),
                    .time = source.real(ChromeEvent::Time),
                    .totalAllocated = total(ChromeEvent::TotalAllocated),
                    .totalReserved = total(ChromeEvent::TotalReserved)};
        if (source.fields[ChromeEvent::Name] == "[memory]") {
            event.kind = change > 0 ? Event::Kind::Alloc : Event::Kind::Free;
            if (!source.has(ChromeEvent::Address))
                reject(
                    "the memory event has no 'Addr', so a free cannot be matched with its allocation. Early versions "
                    "of PyTorch wrote none; record the run with a later one");
            event.address = source.address();
        }
        if (change == 0) event.kind = Event::Kind::Other;
        event.size = checkedSize(static_cast<std::uint64_t>(std::abs(change)), event.address);
        if (change != 0) threadOf(source).requests.push_back(m_recording.events.size());
        m_recording.events.push_back(event);
    }

    void addCall(const ChromeEvent& event) {
        const std::string& category = event.fields[ChromeEvent::Category];
        const std::string& name = event.fields[ChromeEvent::Name];
        const bool isPython = category == "python_function";
        const bool isOperator = category == "cpu_op" || category == "Operator";
        // Older versions file the profiler's own steps and the optimizer's under operators.
        const bool isAnnotation = category == "user_annotation" ||
                                  (isOperator && (name.starts_with("ProfilerStep#") || name.starts_with("Optimizer.")));
        if ((!isPython && !isOperator && !isAnnotation) || !event.has(ChromeEvent::Duration)) return;

        const double from = event.real(ChromeEvent::Time);
        const double to = from + event.real(ChromeEvent::Duration);
        const auto [entry, isNew] =
            m_calleeNumbers.try_emplace(category.front() + name, static_cast<std::uint32_t>(m_callees.size()));
        const std::string_view file = isAnnotation ? annotationFile : operatorFile;
        if (isNew)
            m_callees.push_back(
                {isPython ? pythonFrame(toValidUtf8(name)) : Frame{toValidUtf8(name), std::string(file)}});
        threadOf(event).calls.push_back({from, to, entry->second});
        if (isAnnotation) m_recording.annotations.push_back({toValidUtf8(name), from, to});
    }

    // Sweeps through the thread's calls, keeping those that are under way.
    void findStacks(Thread& thread) {
        constexpr std::size_t maxStackDepth = 512;
        std::vector<Event>& events = m_recording.events;
        std::ranges::stable_sort(thread.calls, {}, [](const Call& call) { return std::pair(call.from, -call.to); });
        std::ranges::stable_sort(thread.requests, {}, [&](std::size_t request) { return events[request].time; });
        std::vector<const Call*> open;
        CallStack stack;
        auto next = thread.calls.begin();
        for (const std::size_t request : thread.requests) {
            const double time = events[request].time;
            std::erase_if(open, [time](const Call* call) { return call->to < time; });
            for (; next != thread.calls.end() && next->from <= time; ++next) {
                if (next->to >= time && open.size() < maxStackDepth) open.push_back(&*next);
            }
            stack.clear();
            for (const Call* call : std::views::reverse(open)) {
                Callee& callee = m_callees[call->frame];
                if (!callee.id) callee.id = m_recording.stacks.add(callee.frame);
                stack.push_back(*callee.id);
            }
            if (!stack.empty()) events[request].stack = m_recording.stacks.add(stack);
        }
    }

    Recording m_recording;
    std::map<std::string, std::uint32_t> m_devices;
    std::map<std::string, Thread> m_threads;
    std::vector<Callee> m_callees;
    std::unordered_map<std::string, std::uint32_t> m_calleeNumbers;
};

bool hasKey(std::string_view text, std::string_view quotedKey, std::string_view valueStart) {
    const std::size_t at = text.find(quotedKey);
    if (at == std::string_view::npos) return false;
    const std::string_view rest = trimmed(text.substr(at + quotedKey.size()));
    return rest.starts_with(':') && trimmed(rest.substr(1)).starts_with(valueStart);
}

}  // namespace
}  // namespace trace

bool isProfilerTrace(std::string_view start) {
    if (start.starts_with(utf8Mark)) start.remove_prefix(utf8Mark.size());
    start = trimmed(start);
    if (start.starts_with('[')) return trace::hasKey(start, R"("ph")", "\"");
    return start.starts_with('{') && trace::hasKey(start, R"("traceEvents")", "[") &&
           !trace::hasKey(start, R"("format")", R"("stowage)");
}

ImportedDocument readProfilerTrace(std::string_view bytes, const ReadContext& context) {
    trace::Recording recording = trace::ProfilerReader().read(bytes, context);
    return buildTraceDocument(std::move(recording), context, trace::fractionAfterParsing);
}

}  // namespace stowage
