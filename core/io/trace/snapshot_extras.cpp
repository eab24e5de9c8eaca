#include "core/io/trace/snapshot_extras.h"

namespace stowage::trace {
namespace {

constexpr std::size_t maxSettings = 1000;

void addSettings(const Pickle& pickle, Pickle::Value dictionary, const std::string& prefix,
                 AllocatorSettings& settings) {
    constexpr std::size_t maxLength = 4096;
    const auto textOf = [&](Pickle::Value value) {
        const bool isText = value.kind() == Pickle::Kind::Text;
        return isText ? toValidUtf8(pickle.text(value).substr(0, maxLength)) : fmt::to_string(pickle.number(value));
    };
    const std::span<const Pickle::Value> items = pickle.dict(dictionary);
    if (settings.size() + items.size() / 2 > maxSettings) reject("the limit is {}", counted(maxSettings, "setting"));
    for (std::size_t at = 0; at < items.size(); at += 2) {
        const std::string name = prefix + textOf(items[at]);
        const Pickle::Value value = items[at + 1];
        if (value.kind() == Pickle::Kind::Dict && prefix.empty()) addSettings(pickle, value, name + '.', settings);
        if (!value.isContainer() && value.kind() != Pickle::Kind::Other) settings[name] = textOf(value);
    }
}

}  // namespace

AllocatorSettings readAllocatorSettings(const Pickle& pickle, const Record& snapshot) {
    AllocatorSettings settings;
    if (const Key key = "allocator_settings"; snapshot.has(key))
        atPlace([&] { return key.name; }, [&] { addSettings(pickle, snapshot[key], "", settings); });
    return settings;
}

void UnreadFields::check(const Record& record, std::string_view known) {
    constexpr std::size_t mostNames = 100;
    const std::span<const Pickle::Value> items = record.items();
    // Python stores each key once, so nearly every record has the very keys of the one before.
    const bool isAlike = known.data() == m_lastKnown.data() && items.size() == m_lastItems.size();
    for (std::size_t at = 0; at < items.size() && m_names.size() < mostNames; at += 2) {
        if ((isAlike && items[at] == m_lastItems[at]) || items[at].kind() != Pickle::Kind::Text) continue;
        const std::string_view name = m_pickle.text(items[at]).substr(0, known.size());
        if (known.find(fmt::format(" {} ", name)) == std::string_view::npos) m_names.insert(name);
    }
    m_lastKnown = known;
    m_lastItems = items;
}

// A new segment is always followed by an allocation, and an address must be allocated again before it can be freed
// again or be in use at the end.
bool skipsAllocs(const Recording& recording) {
    const std::vector<Event>& events = recording.events;
    if (std::ranges::find(events, Event::Kind::Alloc, &Event::kind) != events.end()) return false;
    std::set<std::pair<Event::Kind, std::uint64_t>> frees;
    for (const Event& event : events) {
        if (event.kind == Event::Kind::Reserve) return true;
        const bool isFree = event.kind == Event::Kind::Free || event.kind == Event::Kind::FreeRequest;
        if (isFree && !frees.emplace(event.kind, event.address).second) return true;
    }
    const auto wasFreed = [&](const Event& block) { return frees.contains({Event::Kind::Free, block.address}); };
    return std::ranges::any_of(recording.devices, [&](const RecordedDevice& device) {
        return std::ranges::any_of(device.finalBlocks, wasFreed);
    });
}

}  // namespace stowage::trace
