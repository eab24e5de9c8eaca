#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace stowage {

// An id is an enum with no enumerators: a 32-bit position that cannot be mixed up with a position in another list.
template <class T>
concept Id = std::is_enum_v<T> && std::is_same_v<std::underlying_type_t<T>, std::uint32_t>;

template <Id I>
constexpr std::size_t indexOf(I id) {
    return static_cast<std::size_t>(id);
}

// The ids 0 to count - 1, for a range-based loop.
template <Id I>
class IdRange {
public:
    struct Iterator {
        using value_type = I;
        using difference_type = std::ptrdiff_t;

        std::size_t index = 0;

        I operator*() const { return static_cast<I>(index); }
        Iterator& operator++() {
            ++index;
            return *this;
        }
        Iterator operator++(int) { return {index++}; }
        bool operator==(const Iterator&) const = default;
    };

    explicit IdRange(std::size_t count) : m_count(count) {}
    Iterator begin() const { return {0}; }
    Iterator end() const { return {m_count}; }

private:
    std::size_t m_count;
};

// A vector that only its own kind of id can index.
template <Id I, class T>
class IdVector : public std::vector<T> {
public:
    using std::vector<T>::vector;

    decltype(auto) operator[](I id) { return std::vector<T>::operator[](indexOf(id)); }
    decltype(auto) operator[](I id) const { return std::vector<T>::operator[](indexOf(id)); }
    IdRange<I> ids() const { return IdRange<I>(this->size()); }

    I append(T value) {
        this->push_back(std::move(value));
        return static_cast<I>(this->size() - 1);
    }
};

}  // namespace stowage
