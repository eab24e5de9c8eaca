// An exported plan becomes a document whose tensors carry recorded offsets. Its measures are worked out afresh, and
// fields that later versions add are passed over.
#include "core/io/json/json_fields.h"
#include "core/io/json/options_json.h"
#include "core/io/json/runtime_json.h"
#include "core/model/name_table.h"
#include "core/model/validate.h"

namespace stowage {
namespace {

struct EntryDraft {
    Tensor tensor;
    TensorDetails details;
    bool fixed = false;
    std::optional<std::string> shares;
    std::string pool = defaultPoolName;
};

// These rules read the entries of "tensors", "left_out" and "arenas".
constexpr auto entryRules = std::to_array<FieldRule<EntryDraft>>({
    {"name", [](EntryDraft& e, const Json& v) { e.tensor.name = asText(v); }},
    {"size", [](EntryDraft& e, const Json& v) { e.tensor.size = asSize(v); }},
    {"first", [](EntryDraft& e, const Json& v) { e.tensor.first = asInteger(v); }},
    {"last", [](EntryDraft& e, const Json& v) { e.tensor.last = asInteger(v); }},
    {"arena", [](EntryDraft& e, const Json& v) { e.tensor.recordedArena = arenaNumber(asInteger(v)); }},
    {"offset", [](EntryDraft& e, const Json& v) { e.tensor.recordedOffset = asSize(v); }},
    {"alignment", [](EntryDraft& e, const Json& v) { e.tensor.alignment = asSize(v); }},
    {"fixed", [](EntryDraft& e, const Json& v) { e.fixed = asFlag(v); }},
    {"kernel_scratch", [](EntryDraft& e, const Json& v) { e.details.isKernelScratch = asFlag(v); }},
    {"shares", [](EntryDraft& e, const Json& v) { e.shares = asText(v); }},
    {"source", [](EntryDraft& e, const Json& v) { e.details.source = asText(v); }},
    {"module", [](EntryDraft& e, const Json& v) { e.details.module = asText(v); }},
    {"because", [](EntryDraft& e, const Json& v) { e.details.unknownBecause = asText(v); }},
    {"pool", [](EntryDraft& e, const Json& v) { e.pool = asText(v); }},
    {"reason", [](EntryDraft& e, const Json& v) { e.details.leftOut = asKeyword(v, omissionWords); }},
});

struct PlanDraft {
    Document document;
    std::optional<Bytes> total;
    std::vector<std::string> whatIfs;
    std::vector<std::string> warnings;
};

void readOptions(PlanDraft& plan, const Json& options) {
    for (const auto& [key, value] : asObject(options)) {
        if (!readOption({key, value}, plan.document.options))
            plan.warnings.push_back(fmt::format("the unknown option {} is passed over", inQuotes(key)));
    }
    plan.document.options.checkpoint.clear();  // A plan's lifetimes already show its effect.
}

// The ops keep their names, for labelling the steps, but what they read and write is not in a plan.
void readOrder(PlanDraft& plan, const Json& names) {
    for (const Json& name : asList(names)) addOp(plan.document, {.name = asText(name)});
}

constexpr auto planRules = std::to_array<FieldRule<PlanDraft>>({
    {"name", [](PlanDraft& p, const Json& v) { p.document.name = asText(v); }},
    {"options", readOptions},
    {"order", readOrder},
    {"unbound_dims", [](PlanDraft& p, const Json& v) { readUnboundDimensions(p.document, v); }},
    {"total", [](PlanDraft& p, const Json& v) { p.total = asSize(v); }},
    {"excludes", [](PlanDraft& p, const Json& v) { p.document.excludes = asText(v); }},
    {"replanning_caveat", [](PlanDraft& p, const Json& v) { p.document.replanningCaveat = asText(v); }},
    {"gaps_ignored", [](PlanDraft& p, const Json& v) { p.document.gapsIgnored = asFlag(v); }},
    {"what_if",
     [](PlanDraft& p, const Json& v) { std::ranges::transform(asList(v), std::back_inserter(p.whatIfs), asText); }},
});

EntryDraft readEntry(JsonRecord record, std::string_view kind, std::size_t index,
                     std::initializer_list<std::string_view> required) {
    EntryDraft entry;
    atPlace([&] { return nameRecord(kind, record, index); },
            [&] {
                for (const JsonField& field : record) readField(entryRules, field, entry);
                requireFields(record, required);
            });
    return entry;
}

class PlanReader {
public:
    Import read(std::string_view text, const ReadContext& context) {
        const JsonHandlers handlers{.records = {{"tensors", [this](JsonRecord record) { readPlaced(record); }},
                                                {"left_out", [this](JsonRecord record) { readLeftOut(record); }},
                                                {"arenas", [this](JsonRecord record) { readArena(record); }}},
                                    .member = [this](const JsonField& field) { readMember(field); }};
        const auto lists = streamJson(text, handlers, context);
        if (std::ranges::find(lists, "tensors") == lists.end()) reject("'tensors' is missing");
        // Without a target, a member of this name is someone else's.
        if (m_plan.document.options.target && m_runtime)
            m_plan.document.savedNeeds = atPlace([] { return "runtime"; }, [&] { return asRuntimeNeeds(*m_runtime); });
        addPoolsNamedInOptions(m_plan.document);
        addBoundDimensions(m_plan.document);
        takeOrderFromSavedOptions(m_plan.document);
        ImportedDocument import{.origin = FileOrigin::Plan};
        import.warnings = std::move(m_plan.warnings);
        import.contradictions = assignArenas();
        resolveNames();
        orReject(validateNames(m_plan.document));
        import.document = std::move(m_plan.document);
        return import;
    }

private:
    struct StatedArena {
        PoolId pool{};
        Bytes size = 0;
        std::uint32_t numberInPool = 0;
    };

    void readMember(const JsonField& field) {
        if (field.key == "runtime") m_runtime = field.value;
        if (!readField(planRules, field, m_plan) &&
            (field.key == "capacity" || field.key == "reserve" || field.key == "alignment"))
            m_plan.warnings.push_back(fmt::format("'{}' is passed over; in a plan it belongs in 'options'", field.key));
    }

    void readPlaced(JsonRecord record) {
        Document& document = m_plan.document;
        EntryDraft entry =
            readEntry(record, "tensor", document.tensors.size(), {"name", "size", "first", "last", "offset"});
        if (entry.fixed) entry.tensor.pin = entry.tensor.recordedOffset;
        entry.tensor.details = std::move(entry.details);
        const TensorId id = addTensor(document, std::move(entry.tensor));
        if (entry.shares) m_shares.emplace_back(id, std::move(*entry.shares));
    }

    void readLeftOut(JsonRecord record) {
        Document& document = m_plan.document;
        EntryDraft entry = readEntry(record, "left-out tensor", m_leftOutCount++, {"name", "reason"});
        entry.tensor.pool = addPool(document, entry.pool);
        entry.tensor.recordedOffset.reset();
        entry.tensor.details = std::move(entry.details);
        addTensor(document, std::move(entry.tensor));
    }

    void readArena(JsonRecord record) {
        const EntryDraft entry = readEntry(record, "arena", m_arenas.size(), {"size"});
        const PoolId pool = addPool(m_plan.document, entry.pool);
        m_arenas.push_back({pool, *entry.tensor.size, m_arenasInPool[pool]++});
    }

    // Gives each tensor its arena's pool. Returns what the stated sizes get wrong.
    std::vector<std::string> assignArenas() {
        Document& document = m_plan.document;
        const Bytes alignment = std::clamp<Bytes>(document.options.alignmentInForce(), 1, maxBytes - 1);
        std::vector<std::string> contradictions;
        for (const TensorId id : document.tensors.ids()) {
            Tensor& tensor = document.tensors.edit(id);
            if (!tensor.recordedOffset) continue;
            if (tensor.recordedArena >= m_arenas.size())
                reject("tensor {}: 'arenas' has no entry {}", inQuotes(tensor.name), tensor.recordedArena);
            const StatedArena& arena = m_arenas[tensor.recordedArena];
            const bool shares = std::ranges::binary_search(m_shares, id, {}, &SharedTensor::first);
            if (!shares && alignUp(*tensor.size, alignment) > arena.size - *tensor.recordedOffset)
                contradictions.push_back(fmt::format("{} ends beyond its arena, whose size is given as {}",
                                                     inQuotes(tensor.name), formatExactBytes(arena.size)));
            tensor.pool = arena.pool;
            tensor.recordedArena = arena.numberInPool;
        }
        Bytes sum = 0;
        for (const StatedArena& arena : m_arenas) sum = std::min(sum, maxBytes - arena.size) + arena.size;
        if (m_plan.total && *m_plan.total != sum)
            contradictions.push_back(fmt::format("the total is given as {}, but the arenas add up to {}",
                                                 formatExactBytes(*m_plan.total), formatExactBytes(sum)));
        return contradictions;
    }

    void resolveNames() {
        if (m_shares.empty() && m_plan.whatIfs.empty()) return;
        Document& document = m_plan.document;
        const auto table = TensorNames::filled(document.tensors);
        const auto find = [&](const std::string& name, std::string_view field) {
            const auto id = table.find(name);
            if (!id) reject("{}: there is no tensor {}", field, inQuotes(name));
            return *id;
        };
        for (const auto& [id, base] : m_shares) shareWith(document, id, find(base, "shares"));
        for (const std::string& name : m_plan.whatIfs)
            document.tensors.edit(find(name, "what_if")).details.set(&TensorDetails::whatIf, true);
    }

    using SharedTensor = std::pair<TensorId, std::string>;

    PlanDraft m_plan;
    std::optional<Json> m_runtime;
    std::vector<StatedArena> m_arenas;
    std::map<PoolId, std::uint32_t> m_arenasInPool;
    std::vector<SharedTensor> m_shares;
    std::size_t m_leftOutCount = 0;
};

}  // namespace

Import readPlanJson(std::string_view text, const ReadContext& context) {
    return PlanReader().read(text, context);
}

}  // namespace stowage
