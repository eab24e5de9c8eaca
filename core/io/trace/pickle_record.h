#pragma once

#include "core/io/trace/pickle.h"

namespace stowage::trace {

// A dictionary with text for keys. A key whose value is None counts as absent.
class Record {
public:
    using Value = Pickle::Value;

    Record(const Pickle& pickle, std::span<const Value> items) : m_pickle(pickle), m_items(items) {}

    std::optional<Value> find(std::string_view key) const {
        for (std::size_t at = 0; at < m_items.size(); at += 2) {
            if (m_items[at].kind() == Pickle::Kind::Text && m_pickle.text(m_items[at]) == key)
                return m_items[at + 1] == Value() ? std::nullopt : std::optional(m_items[at + 1]);
        }
        return std::nullopt;
    }

    // `read` is the accessor of Pickle for the type that the field must have.
    template <class T>
    std::optional<T> optionalField(std::string_view key, T (Pickle::*read)(Value) const) const {
        const auto value = find(key);
        if (!value) return std::nullopt;
        return atPlace([&] { return key; }, [&] { return (m_pickle.*read)(*value); });
    }

    template <class T>
    T requiredField(std::string_view key, T (Pickle::*read)(Value) const) const {
        const auto value = optionalField(key, read);
        if (!value) reject("'{}' is missing", key);
        return *value;
    }

    std::span<const Value> list(std::string_view key) const {
        return optionalField(key, &Pickle::list).value_or(std::span<const Value>());
    }

    std::string text(std::string_view key) const { return toValidUtf8(optionalField(key, &Pickle::text).value_or("")); }

    std::span<const Value> items() const { return m_items; }  // Keys and values alternate.

private:
    const Pickle& m_pickle;
    std::span<const Value> m_items;
};

}  // namespace stowage::trace
