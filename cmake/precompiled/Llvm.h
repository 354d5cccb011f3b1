#pragma once

// What nearly every source parses, and the classes that most of them instantiate.

// The stable_sort of libstdc++ 12 calls a function that libstdc++ itself has deprecated.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <algorithm>
#include <memory>
#pragma GCC diagnostic pop

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ScopedPrinter.h"

#include <bitset>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <set>
#include <variant>

namespace lanesmith::precompiled {

template <typename T>
inline constexpr bool InstantiateContainers =
    std::is_copy_constructible_v<std::optional<T>> &&
    std::is_copy_constructible_v<std::optional<std::vector<T>>> &&
    std::is_move_constructible_v<llvm::Expected<T>> &&
    std::is_copy_constructible_v<llvm::SmallVector<T>> &&
    std::is_copy_constructible_v<llvm::ArrayRef<T>>;

static_assert(InstantiateContainers<uint8_t> && InstantiateContainers<unsigned> &&
              InstantiateContainers<int64_t> && InstantiateContainers<uint64_t> &&
              InstantiateContainers<double> && InstantiateContainers<llvm::StringRef> &&
              InstantiateContainers<std::string> && InstantiateContainers<std::vector<uint8_t>>);

} // namespace lanesmith::precompiled
