#pragma once

#include <memory>

namespace stowage {

// Holds a value that is usually T{}, and then takes only the space of a pointer. Copies share any other value.
template <class T>
class Sparse {
public:
    Sparse() = default;
    Sparse(T value) : m_value(value == defaultValue() ? nullptr : std::make_shared<const T>(std::move(value))) {}

    const T& operator*() const { return m_value ? *m_value : defaultValue(); }
    const T* operator->() const { return &**this; }

    template <class Field, class Value>
    void set(Field T::* field, Value&& value) {
        T changed = **this;
        changed.*field = std::forward<Value>(value);
        *this = std::move(changed);
    }

    bool operator==(const Sparse& other) const { return m_value == other.m_value || **this == *other; }

private:
    static const T& defaultValue() {
        static const T value{};
        return value;
    }

    std::shared_ptr<const T> m_value;
};

}  // namespace stowage
