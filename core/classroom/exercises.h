#pragma once

#include "core/lesson/lesson.h"

namespace stowage {

enum class ExerciseKind : std::uint8_t { Place, Predict, PredictAllocator, Derive };
inline constexpr Keywords<ExerciseKind, 4> exerciseKindWords{{"place", "predict", "predict-allocator", "derive"}};

struct Exercise {
    Lesson lesson;  // It has one page, whose text has no placeholders.
    Lesson answer;  // The same lesson, saved by a learner who has done it.
};

// The same kind and seed give the same exercise everywhere.
Exercise makeExercise(ExerciseKind kind, std::uint64_t seed);

}  // namespace stowage
