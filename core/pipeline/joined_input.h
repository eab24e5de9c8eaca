#pragma once

#include "core/io/import.h"

namespace stowage {

// A second recording of a program, made with another value of one number, such as the batch size.
struct SecondRun {
    RunPair pair;  // The first value is that of the main file.
    std::string path;
};

// Reads what --at and --with give: "NAME=N" and "NAME=N:FILE".
Result<SecondRun> parseSecondRun(std::string_view at, std::string_view with);

// The files that are opened together with the main one.
struct OtherFiles {
    std::vector<std::string> models;  // They share an arena with the main file.
    std::optional<SecondRun> secondRun;

    std::vector<std::string> paths() const;
};

using DocumentReading = std::function<Result<ImportedDocument>(const std::string& path)>;

// Reads the other files, and makes one document of them and the main one.
Result<ImportedDocument> joinInput(ImportedDocument main, const OtherFiles& others, const Options& overrides,
                                   const DocumentReading& read);

}  // namespace stowage
