#pragma once

#include "core/model/document.h"

#include <fmt/format.h>

#include <concepts>
#include <ostream>

namespace stowage {

inline constexpr std::string_view documentFormatName = "stowage";
inline constexpr std::string_view planFormatName = "stowage-plan";
inline constexpr std::string_view buddyFormatName = "stowage-buddy";
inline constexpr std::string_view requestsFormatName = "stowage-requests";
inline constexpr std::string_view lessonFormatName = "stowage-lesson";
inline constexpr int lessonVersion = 1;
inline constexpr int buddyVersion = 1;
inline constexpr int requestsVersion = 1;
inline constexpr int documentVersion = 1;
inline constexpr int planVersion = 1;

// Streams JSON laid out for people and for diffs: the members of the outermost object, and the elements of its lists,
// get a line each. Nothing is built in memory.
class JsonWriter {
public:
    explicit JsonWriter(std::ostream& out) : m_out(out) {}

    template <class Body>
    void object(Body body) {
        open('{');
        body();
        close('}');
    }

    template <class Range, class Element>
    void list(const Range& range, Element element) {
        open('[');
        for (const auto& entry : range) element(entry);
        close(']');
    }

    // Writes a member whose value is a list of objects, one on each line.
    template <class Range, class Members>
    void objects(std::string_view name, const Range& range, Members members) {
        key(name).onLines().list(range, [&](const auto& entry) { object([&] { members(entry); }); });
    }

    JsonWriter& key(std::string_view name);

    // The next object or list gives each of its entries a line, however deep it lies.
    JsonWriter& onLines();

    void value(std::string_view text);
    void value(Lifetime steps) { raw(fmt::format("[{}, {}]", steps.first, steps.last)); }
    void value(std::nullopt_t /*null*/) { raw("null"); }
    void value(std::same_as<bool> auto flag) { raw(flag ? "true" : "false"); }
    template <class Number>
        requires std::is_arithmetic_v<Number> && (!std::same_as<Number, bool>)
    void value(Number number) {
        if constexpr (std::is_integral_v<Number>) {
            const fmt::format_int digits(number);
            raw({digits.data(), digits.size()});
        } else {
            raw(fmt::format("{}", number));
        }
    }

    template <class T>
    void value(const std::vector<T>& elements) {
        list(elements, [&](const T& element) { value(element); });
    }
    // Writes text that is JSON already.
    void raw(std::string_view json);

    template <class T>
    void field(std::string_view name, const T& content) {
        key(name).value(content);
    }

    template <class T>
    void field(std::string_view name, const std::optional<T>& content) {
        if (content) field(name, *content);
    }

    template <class T>
    void fieldOrNull(std::string_view name, const std::optional<T>& content) {
        content ? field(name, *content) : field(name, std::nullopt);
    }
    template <class T>
    void fieldUnless(std::string_view name, const T& content, const std::type_identity_t<T>& usual = {}) {
        if (content != usual) field(name, content);
    }

private:
    struct Scope {
        bool onLines = false;
        bool empty = true;
    };

    void open(char bracket);
    void close(char bracket);
    void separate();
    void newLine();

    std::ostream& m_out;
    fmt::memory_buffer m_pending;  // The text that is still to be written to the stream.
    std::vector<Scope> m_scopes;
    bool m_afterKey = false;
    bool m_nextOnLines = false;
};

}  // namespace stowage
