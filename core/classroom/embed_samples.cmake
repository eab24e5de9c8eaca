# Writes OUTPUT, a source file that holds every file of the folder SAMPLES. See samples.h.
file(GLOB_RECURSE names RELATIVE ${SAMPLES} ${SAMPLES}/*)
set(rows "")
foreach(name IN LISTS names)
    file(READ ${SAMPLES}/${name} digits HEX)
    file(SIZE ${SAMPLES}/${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
    string(APPEND rows "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/classroom/samples.h\"

#pragma GCC diagnostic ignored \"-Woverlength-strings\"

std::span<const stowage::BuiltInSample> stowage::builtInSamples() {
    static constexpr BuiltInSample samples[] = {
${rows}    };
    return samples;
}
")
