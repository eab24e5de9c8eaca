#pragma once

#include "core/io/trace/pickle.h"

namespace stowage::trace {

// The name of a field, and for one that a RecordLayout knows, its position among the layout's keys.
struct Key {
    static constexpr std::size_t noSlot = SIZE_MAX;

    constexpr Key(const char* text, std::size_t position = noSlot) : name(text), slot(position) {}

    std::string_view name;
    std::size_t slot;
};

// Returns the position of a key among a dictionary's items, or the number of items if it is absent.
inline std::size_t positionOf(const Pickle& pickle, std::span<const Pickle::Value> items, std::string_view key) {
    std::size_t at = 0;
    while (at < items.size() && (items[at].kind() != Pickle::Kind::Text || pickle.text(items[at]) != key)) at += 2;
    return at;
}

// Remembers where a record has some keys. Python stores each key once, so nearly every record of a long list has the
// very keys of the one before, and need not be searched.
class RecordLayout {
public:
    RecordLayout(const Pickle& pickle, std::span<const Key> keys)
        : m_pickle(pickle), m_keys(keys), m_positions(keys.size()) {}

    // Returns whether the keys differ from those of the items before.
    bool adopt(std::span<const Pickle::Value> items) {
        bool isAlike = items.size() == m_items.size();
        for (std::size_t at = 0; isAlike && at < items.size(); at += 2) isAlike = items[at] == m_items[at];
        if (isAlike) return false;
        m_items = items;
        for (const Key& key : m_keys) m_positions[key.slot] = positionOf(m_pickle, items, key.name);
        return true;
    }

    std::size_t operator[](std::size_t slot) const { return m_positions[slot]; }

private:
    const Pickle& m_pickle;
    std::span<const Key> m_keys;
    std::span<const Pickle::Value> m_items;
    std::vector<std::size_t> m_positions;
};

// A dictionary with text for keys. A key whose value is None counts as absent.
class Record {
public:
    using Value = Pickle::Value;

    // A layout must have adopted these items.
    Record(const Pickle& pickle, std::span<const Value> items, const RecordLayout* layout = nullptr)
        : m_pickle(pickle), m_items(items), m_layout(layout) {}

    bool has(const Key& key) const { return (*this)[key] != Value(); }

    // Returns None if the key is absent.
    Value operator[](const Key& key) const {
        const bool isKnown = m_layout && key.slot != Key::noSlot;
        const std::size_t at = isKnown ? (*m_layout)[key.slot] : positionOf(m_pickle, m_items, key.name);
        return at == m_items.size() ? Value() : m_items[at + 1];
    }

    // `read` is the accessor of Pickle for the type that the field must have.
    template <class T>
    T requiredField(const Key& key, T (Pickle::*read)(Value) const) const {
        const Value value = (*this)[key];
        if (value == Value()) reject("'{}' is missing", key.name);
        return atPlace([&] { return key.name; }, [&] { return (m_pickle.*read)(value); });
    }

    template <class T>
    std::optional<T> optionalField(const Key& key, T (Pickle::*read)(Value) const) const {
        return has(key) ? std::optional(requiredField(key, read)) : std::nullopt;
    }

    // An absent field is 0 or empty.
    template <class T>
    T field(const Key& key, T (Pickle::*read)(Value) const) const {
        return has(key) ? requiredField(key, read) : T();
    }

    std::span<const Value> list(const Key& key) const { return field(key, &Pickle::list); }
    std::string text(const Key& key) const { return toValidUtf8(field(key, &Pickle::text)); }

    std::span<const Value> items() const { return m_items; }  // Keys and values alternate.

private:
    const Pickle& m_pickle;
    std::span<const Value> m_items;
    const RecordLayout* m_layout;
};

}  // namespace stowage::trace
