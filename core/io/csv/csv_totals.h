#pragma once

#include "core/model/document.h"

namespace stowage {

// Tells whether the whole label is "Total", "Grand total:", "Summe" or the like.
bool isTotalLabel(std::string_view label);

// Recognises the rows in which a spreadsheet sums up a table or a section of it.
class CsvTotals {
public:
    void add(const Tensor& tensor);
    void endSection() { m_section = {}; }

    // Only a sum of two rows or more counts, since the sum of one would be no evidence.
    bool isSumOfSizes(Bytes size) const;

    // A total's size is about the sum of the rows above, and its steps are their span or their sums.
    bool isTotalRow(const Tensor& row) const;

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
