#pragma once

#include "core/model/document.h"

namespace stowage {

// "Total", "Grand total:", "Summe" and the like, and nothing else.
bool namesTotal(std::string_view label);

// Recognises the rows in which a spreadsheet sums up a table or a section of it.
class CsvTotals {
public:
    void add(const Tensor& tensor);
    void endSection() { m_section = {}; }

    // Of two rows or more, since the sum of one would be no evidence.
    bool isSumOfSizes(Bytes size) const;

    // Whether its size is about their sum, and its steps are their span or their sums.
    bool sumsUp(const Tensor& row) const;

private:
    struct Sums {
        std::int64_t count = 0;
        Lifetime span;
        Lifetime steps;
        Bytes sizes = 0;
        Bytes offsets = 0;

        void add(const Tensor& tensor);
        bool matches(const Tensor& row) const;
    };

    Sums m_all;
    Sums m_section;
};

}  // namespace stowage
