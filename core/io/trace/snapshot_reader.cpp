#include "core/io/trace/snapshot_extras.h"

#include <cmath>
#include <ranges>

// PyTorch's CUDA memory snapshots.
namespace stowage {
namespace trace {
namespace {

using Value = Pickle::Value;

constexpr double fractionAfterUnpickling = 0.6;
constexpr double fractionAfterEvents = 0.8;
constexpr std::size_t maxDevices = 4096;

struct Action {
    std::string_view name;
    Event::Kind kind;
    bool expandable = false;
};

// A block can be used again only once its free is completed, which waits for other streams.
constexpr auto actions = std::to_array<Action>({
    {"alloc", Event::Kind::Alloc},
    {"free_requested", Event::Kind::FreeRequest},
    {"free_completed", Event::Kind::Free},
    {"free", Event::Kind::Free},
    {"segment_alloc", Event::Kind::Reserve},
    {"segment_free", Event::Kind::Release},
    {"segment_map", Event::Kind::Reserve, true},
    {"segment_unmap", Event::Kind::Release, true},
    {"oom", Event::Kind::Failure},
    {"annotate", Event::Kind::Label},
    {"snapshot", Event::Kind::Other},
});

// These are the fields that are read, and those that follow from what is read.
constexpr std::string_view snapshotFields =
    " segments device_traces allocator_settings external_annotations host_segments host_traces ";
constexpr std::string_view segmentFields =
    " device address total_size allocated_size active_size requested_size stream segment_type segment_pool_id"
    " is_expandable frames blocks ";
constexpr std::string_view blockFields = " address size requested_size state frames history ";
constexpr std::string_view eventFields =
    " action addr size stream time_us frames device_free pool_id user_metadata compile_context ";
constexpr std::string_view frameFields = " name filename line ";

// These are looked up in every event.
namespace keys {
constexpr Key action("action", 0);
constexpr Key address("addr", 1);
constexpr Key size("size", 2);
constexpr Key stream("stream", 3);
constexpr Key time("time_us", 4);
constexpr Key frames("frames", 5);
constexpr Key pool("pool_id", 6);
constexpr Key metadata("user_metadata", 7);
constexpr Key region("compile_context", 8);
constexpr std::array all{action, address, size, stream, time, frames, pool, metadata, region};
}  // namespace keys

class SnapshotReader {
public:
    SnapshotReader(std::string_view bytes, const ReadContext& context)
        : m_pickle(bytes, ReadProgress(context, bytes.size(), 0, fractionAfterUnpickling)),
          m_context(context),
          m_workBudget(16 * bytes.size()) {}

    Recording read() {
        if (m_pickle.root().kind() == Pickle::Kind::List) {
            readSegments(m_pickle.list(m_pickle.root()));
        } else {
            const bool isDict = m_pickle.root().kind() == Pickle::Kind::Dict;
            const Record top(m_pickle, isDict ? m_pickle.dict(m_pickle.root()) : std::span<const Value>());
            if (!top.has("segments"))
                reject(
                    "this pickle is no memory snapshot, since it has no 'segments'; torch.cuda.memory._dump_snapshot "
                    "writes one");
            m_unread.check(top, snapshotFields);
            m_recording.allocatorSettings = readAllocatorSettings(m_pickle, top);
            readHostMemory(top);
            readSegments(top.list("segments"));
            readTraces(top.list("device_traces"));
            readAnnotations(top.list("external_annotations"));
        }
        warnOfWhatIsLeftOut();
        checkHistory();
        return std::move(m_recording);
    }

private:
    void warn(std::string warning) { m_recording.warnings.push_back(std::move(warning)); }

    void warnOfWhatIsLeftOut() {
        if (!m_unknownAction.empty())
            warn(fmt::format("unknown actions, such as {}, are passed over", inQuotes(m_unknownAction)));
        if (const std::vector<std::string> names = m_unread.names(); !names.empty())
            warn("these fields of the snapshot are not read: " + listedInQuotes(names));
        if (m_recording.hostMemory > 0)
            warn(fmt::format("the blocks in {} of pinned host memory are left out",
                             formatBytes(m_recording.hostMemory)));
    }

    void checkHistory() {
        std::vector<Event>& events = m_recording.events;
        if (std::ranges::all_of(events, [](const Event& event) { return event.kind == Event::Kind::Other; }))
            warn(
                "the snapshot has no history, so this is its final state. To record one, call "
                "torch.cuda.memory._record_memory_history() before the run");
        if (!skipsAllocs(m_recording)) return;
        const auto failures = std::ranges::count(events, Event::Kind::Failure, &Event::kind);
        warn(
            fmt::format("the history has no 'alloc' events, so no block's start is known and this is only the final "
                        "state{}. Record it without 'alloc' in skip_actions",
                        failures > 0 ? ", without the run's " + counted(failures, "failed allocation") : ""));
        events.clear();
    }

    // A pickle can name one list many times over, so that a small file would keep us busy for ever.
    void spend(std::size_t work) {
        if (work > m_workBudget) reject("the pickle refers to its own parts over and over, as no memory snapshot does");
        m_workBudget -= work;
    }

    template <class Read>
    void forEachRecord(std::span<const Value> values, std::string_view noun, Read read) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            atPlace([&] { return fmt::format("{} {}", noun, index + 1); },
                    [&] {
                        const auto items = m_pickle.dict(values[index]);
                        spend(items.size() + 1);
                        read(Record(m_pickle, items));
                    });
        }
    }

    RecordedDevice& device(std::uint64_t index) {
        if (index >= maxDevices) reject("the limit is {}", counted(maxDevices, "device"));
        while (m_recording.devices.size() <= index)
            m_recording.devices.push_back({.pool = fmt::format("cuda:{}", m_recording.devices.size())});
        return m_recording.devices[index];
    }

    std::optional<StackId> stackOf(const Record& record) {
        const auto frames = record.list(keys::frames);
        if (frames.empty()) return std::nullopt;
        const auto known = m_stacks.find(frames.data());
        return known == m_stacks.end() ? addStack(frames) : known->second;
    }

    [[gnu::noinline]] StackId addStack(std::span<const Value> frames) {
        CallStack stack;
        stack.reserve(frames.size());
        forEachRecord(frames, "frame", [&](const Record& frame) {
            // PyTorch refers to one dictionary wherever a frame recurs, so few frames have to be looked up by content.
            const Value* identity = frame.items().data();
            auto& [known, id] = m_recentFrames[std::hash<const Value*>()(identity) % m_recentFrames.size()];
            if (!identity || known != identity) id = frameOf(frame);
            known = identity;
            stack.push_back(id);
        });
        return m_stacks[frames.data()] = m_recording.stacks.add(stack);
    }

    FrameId frameOf(const Record& frame) {
        const double line = frame.field("line", &Pickle::number);
        const FrameKey key{frame.field("name", &Pickle::text), frame.field("filename", &Pickle::text),
                           line > 0 && line < 1e15 ? static_cast<std::int64_t>(line) : 0};
        const auto [entry, isNew] = m_frames.try_emplace(key);
        if (isNew) {
            m_unread.check(frame, frameFields);
            spend(key.function.size() / 16 + key.file.size() / 16);
            entry->second = m_recording.stacks.add(Frame{frame.text("name"), frame.text("filename"), key.line});
        }
        return entry->second;
    }

    void readSegments(std::span<const Value> segments) {
        forEachRecord(segments, "segment", [&](const Record& record) {
            m_unread.check(record, segmentFields);
            Event segment{.expandable = record.field("is_expandable", &Pickle::unsignedInteger) != 0,
                          .stack = stackOf(record),
                          .address = record.requiredField("address", &Pickle::unsignedInteger),
                          .owner = ownerOf(record, "segment_pool_id", sizeClassOf(record))};
            segment.size = checkedSize(record.requiredField("total_size", &Pickle::unsignedInteger), segment.address);
            RecordedDevice& owner = device(record.field("device", &Pickle::unsignedInteger));
            owner.finalSegments.push_back(segment);
            std::uint64_t next = segment.address;
            forEachRecord(record.list("blocks"), "block", [&](const Record& block) {
                const std::uint64_t address = block.optionalField("address", &Pickle::unsignedInteger).value_or(next);
                next = address + checkedSize(block.requiredField("size", &Pickle::unsignedInteger), address);
                if (block.requiredField("state", &Pickle::text) == "inactive") return;
                if (owner.finalBlocks.size() >= maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
                owner.finalBlocks.push_back(readBlock(block, address));
                owner.finalBlocks.back().owner = segment.owner;
            });
        });
    }

    // Older layouts keep the stack, and some the requested size, in the first entry of a history.
    Event readBlock(const Record& block, std::uint64_t address) {
        m_unread.check(block, blockFields);
        Event event{.stack = stackOf(block), .address = address};
        auto size = block.optionalField("requested_size", &Pickle::unsignedInteger);
        const auto history = block.list("history");
        forEachRecord(history.first(std::min<std::size_t>(history.size(), 1)), "history entry",
                      [&](const Record& entry) {
                          if (!event.stack) event.stack = stackOf(entry);
                          if (!size) size = entry.optionalField("real_size", &Pickle::unsignedInteger);
                      });
        event.size = checkedSize(size.value_or(block.requiredField("size", &Pickle::unsignedInteger)), address);
        return event;
    }

    void readTraces(std::span<const Value> traces) {
        constexpr std::size_t maxEvents = 5 * maxTensors;
        std::size_t total = 0;
        for (const Value trace : traces)
            total += atPlace([] { return "device_traces"; }, [&] { return m_pickle.list(trace).size(); });
        if (total > maxEvents) reject("the limit is {}", counted(maxEvents, "event"));

        std::vector<Event>& events = m_recording.events;
        events.reserve(std::min(total, m_workBudget / 16));
        ReadProgress progress(m_context, total + 1, fractionAfterUnpickling, fractionAfterEvents);
        for (std::uint32_t index = 0; index < traces.size(); ++index) {
            const auto first = std::ssize(events);
            double time = 0;  // The order of the list counts, even where the clock goes back.
            forEachRecord(m_pickle.list(traces[index]), device(index).pool + ", event", [&](const Record& record) {
                progress.tick(events.size());
                Event& event = events.emplace_back();
                readEvent(record.items(), event);
                event.device = index;
                time = std::max(time, event.time);
                event.time = time;
            });
            if (first > 0) std::ranges::inplace_merge(events, events.begin() + first, {}, &Event::time);
        }
    }

    // Fills in the last of the events. With all calls inlined, the lookup of a field takes a few instructions.
    [[gnu::flatten]] void readEvent(std::span<const Value> items, Event& event) {
        if (m_eventLayout.adopt(items)) m_isEventLayoutChecked = false;
        const Record record(m_pickle, items, &m_eventLayout);
        const std::string_view name = record.requiredField(keys::action, &Pickle::text);
        const auto* action = std::ranges::find(actions, name, &Action::name);
        event.time = timeOf(record);
        m_recording.isTimed = m_recording.isTimed || event.time > 0;
        if (action == actions.end()) m_unknownAction = name;
        if (action == actions.end() || action->kind == Event::Kind::Other) return;

        if (!std::exchange(m_isEventLayoutChecked, true)) m_unread.check(record, eventFields);
        event.kind = action->kind;
        event.expandable = action->expandable;
        if (event.kind != Event::Kind::Failure)
            event.address = record.requiredField(keys::address, &Pickle::unsignedInteger);
        event.size = checkedSize(record.requiredField(keys::size, &Pickle::unsignedInteger), event.address);
        if (const Event* request = requestCompletedBy(event)) {
            event.owner = request->owner;
            return;
        }
        event.owner = ownerOf(record, keys::pool);
        event.stack = stackOf(record);
        event.labels = labelsOf(record);
        if (event.kind == Event::Kind::Failure && record.has("device_free"))
            event.deviceFree = checkedSize(record.requiredField("device_free", &Pickle::unsignedInteger));
    }

    // Most frees are completed at once. Such a completion only repeats the other fields of its request.
    const Event* requestCompletedBy(const Event& event) const {
        if (event.kind != Event::Kind::Free || m_recording.events.size() < 2) return nullptr;
        const Event& previous = m_recording.events.end()[-2];
        return previous.kind == Event::Kind::FreeRequest && previous.address == event.address ? &previous : nullptr;
    }

    static std::optional<SizeClass> sizeClassOf(const Record& segment) {
        const Result<SizeClass> sizeClass = sizeClassWords.parse(segment.text("segment_type"));
        return sizeClass ? std::optional(*sizeClass) : std::nullopt;
    }

    // Nearly every record has the stream and the pool of the one before.
    const SegmentOwner* ownerOf(const Record& record, const Key& poolKey, std::optional<SizeClass> sizeClass = {}) {
        const auto fields = std::tuple(record[keys::stream], record.list(poolKey).data(), sizeClass);
        if (m_lastOwner && fields == m_lastOwnerFields) return m_lastOwner;
        SegmentOwner owner{record.optionalField(keys::stream, &Pickle::unsignedInteger), sizeClass};
        if (const auto id = record.list(poolKey); id.size() == owner.privatePool.size())
            owner.privatePool = {m_pickle.unsignedInteger(id[0]), m_pickle.unsignedInteger(id[1])};
        m_lastOwnerFields = fields;
        m_lastOwner = &*m_recording.owners.insert(owner).first;
        return m_lastOwner;
    }

    const Labels* labelsOf(const Record& event) {
        const std::string_view metadata = event.field(keys::metadata, &Pickle::text);
        const std::string_view region = event.field(keys::region, &Pickle::text);
        if (metadata.empty() && region.empty()) return nullptr;
        Labels labels;
        if (!metadata.empty()) labels.push_back(toValidUtf8(metadata));
        if (!region.empty() && region != "N/A") labels.push_back(toValidUtf8(region));
        spend((metadata.size() + region.size()) / 16);
        return labels.empty() ? nullptr : &*m_recording.labels.insert(std::move(labels)).first;
    }

    // Host memory is no part of a device's, so only the most that was reserved is kept. Undoing the events gives it.
    void readHostMemory(const Record& snapshot) {
        const auto sizeOf = [](const Record& record) {
            const Key key = record.has("total_size") ? "total_size" : "size";
            return checkedSize(record.field(key, &Pickle::unsignedInteger));
        };
        Bytes reserved = 0;
        const auto change = [&](Bytes bytes) {
            reserved = checkedSize(static_cast<std::uint64_t>(std::max<Bytes>(reserved + bytes, 0)));
            m_recording.hostMemory = std::max(m_recording.hostMemory, reserved);
        };
        forEachRecord(snapshot.list("host_segments"), "host segment",
                      [&](const Record& record) { change(sizeOf(record)); });
        std::vector<Bytes> undone;
        forEachRecord(snapshot.list("host_traces"), "host event", [&](const Record& record) {
            const std::string_view action = record.requiredField("action", &Pickle::text);
            if (action == "segment_alloc") undone.push_back(-sizeOf(record));
            if (action == "segment_free") undone.push_back(sizeOf(record));
        });
        std::ranges::for_each(std::views::reverse(undone), change);
    }

    static double timeOf(const Record& record) {
        const double time = record.field(keys::time, &Pickle::number);
        if (!(std::abs(time) < 1e20)) reject("time_us: {} is not a time", time);
        return time;
    }

    // An annotation that lacks its start or its end was open when the recording began or ended.
    void readAnnotations(std::span<const Value> marks) {
        std::vector<TimeSpan>& spans = m_recording.annotations;
        std::map<std::string, std::vector<std::size_t>> open;
        forEachRecord(marks, "annotation", [&](const Record& mark) {
            if (!mark.has(keys::time)) return;
            const double time = timeOf(mark);
            const std::string name = mark.text("name");
            spend(name.size() / 16);
            std::vector<std::size_t>& begun = open[name];
            if (mark.text("stage") == "START") {
                begun.push_back(spans.size());
                spans.push_back({name, time, HUGE_VAL});
            } else if (begun.empty()) {
                spans.push_back({name, -HUGE_VAL, time});
            } else {
                spans[begun.back()].to = time;
                begun.pop_back();
            }
        });
    }

    struct FrameKey {
        std::string_view function;
        std::string_view file;
        std::int64_t line = 0;

        bool operator==(const FrameKey&) const = default;
    };
    // C++ frames have names of many hundreds of characters, which differ near one end, so only the ends are hashed.
    struct FrameHash {
        std::size_t operator()(const FrameKey& key) const {
            const auto hash = [](std::string_view text) {
                constexpr std::size_t end = 48;
                const std::hash<std::string_view> of;
                return text.size() + of(text.substr(0, end)) * 31 +
                       of(text.substr(text.size() - std::min(end, text.size())));
            };
            return hash(key.function) * 31 + hash(key.file) + static_cast<std::size_t>(key.line);
        }
    };

    const Pickle m_pickle;
    UnreadFields m_unread{m_pickle};
    RecordLayout m_eventLayout{m_pickle, keys::all};
    bool m_isEventLayoutChecked = false;
    const ReadContext& m_context;
    std::size_t m_workBudget;
    Recording m_recording;
    std::unordered_map<const Value*, StackId> m_stacks;
    std::unordered_map<FrameKey, FrameId, FrameHash> m_frames;
    std::vector<std::pair<const Value*, FrameId>> m_recentFrames{16381};
    const SegmentOwner* m_lastOwner = nullptr;
    std::tuple<Value, const Value*, std::optional<SizeClass>> m_lastOwnerFields;
    std::string_view m_unknownAction;
};

}  // namespace
}  // namespace trace

bool isPickle(std::string_view bytes) {
    return bytes.size() >= 2 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
}

ImportedDocument readSnapshot(std::string_view bytes, const ReadContext& context) {
    // The unpickled data is freed before the tensors are made.
    trace::Recording recording = trace::SnapshotReader(bytes, context).read();
    return buildTraceDocument(std::move(recording), context, trace::fractionAfterEvents);
}

}  // namespace stowage
