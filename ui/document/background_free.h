#pragma once

#include <memory>

// Freeing a large document, plan or layout takes as long as several frames, so the GUI thread leaves it to another.
namespace stowage::ui {

// Gives up this share of an object. If it is the last, the object is destroyed off the GUI thread.
void freeInBackground(std::shared_ptr<const void> object);

// Returns a pointer to the same object, whose last owner calls freeInBackground.
template <class T>
std::shared_ptr<T> withBackgroundFree(std::shared_ptr<T> object) {
    T* const address = object.get();
    return {address, [owner = std::move(object)](T* /*address*/) mutable { freeInBackground(std::move(owner)); }};
}

}  // namespace stowage::ui
