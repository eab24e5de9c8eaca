#pragma once

#include "core/io/json/json_writer.h"
#include "core/trace/simulation.h"

namespace stowage {

// Returns the verdict, the line to export and a table of the settings.
std::string simulationReport(const Simulation& simulation);

// Writes the members of an open object.
void writeSimulationJson(JsonWriter& json, const Simulation& simulation);

}  // namespace stowage
