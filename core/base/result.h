#pragma once

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <string>
#include <utility>

namespace stowage {

// An expected failure, worded for the user: where it is, what is wrong and, if we know, how to fix it.
struct Error {
    std::string message;
    bool cancelled = false;

    // Returns this error with a place in front, such as "model.json" before "tensor 'a': …".
    Error within(std::string_view place) const { return {fmt::format("{}: {}", place, message), cancelled}; }

    bool operator==(const Error&) const = default;
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;
using Failure = tl::unexpected<Error>;

inline Failure fail(Error error) {
    return Failure(std::move(error));
}

template <class... Args>
Failure fail(fmt::format_string<Args...> format, Args&&... args) {
    return fail(Error{.message = fmt::format(format, std::forward<Args>(args)...)});
}

inline Failure cancelled() {
    return fail(Error{.message = "cancelled", .cancelled = true});
}

}  // namespace stowage
