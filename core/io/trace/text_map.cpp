#include "core/io/trace/text_map.h"

#define XXH_INLINE_ALL  // Programs that use Stowage then have no further library to link.
#include <xxhash.h>

namespace stowage::trace {

std::size_t LongTextHash::operator()(std::string_view text) const {
    return XXH3_64bits(text.data(), text.size());
}

}  // namespace stowage::trace
