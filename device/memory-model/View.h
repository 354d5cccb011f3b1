#pragma once

#include "device/memory-model/Clock.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <compare>
#include <optional>

namespace lanesmith::memory_model {

/// Names a clock that holds under a condition, within one block, cluster or device.
struct Facet {
  enum Kind : uint8_t {
    /// It orders only accesses to the memories of the blocks there.
    BlockMemory,
    /// What precedes the sequentially consistent fences that precede the holder.
    Fenced,
    /// The same for fences that lie one communication further back: a strong access after the
    /// fence came before one that precedes the holder, at one location. The axioms then put that
    /// fence before the holder's next such fence, which turns this into plain knowledge.
    Communicated,
    /// The operations of one queue of each agent that are complete.
    Completed,
    /// What precedes the proxy fences that precede the holder, for one kind of fence and one queue.
    ProxyFenced,
  };

  static Facet ofQueue(Queue In) { return {Completed, Scope::Device, In}; }
  static Facet ofProxyFence(ProxyFence Fence, Queue In) {
    return {ProxyFenced, Scope::Device,
            (8U * Fence.Object + 2U * static_cast<unsigned>(Fence.To) + Fence.InBlockMemory) *
                    NumQueues +
                In};
  }

  Kind Is = BlockMemory;
  Scope Level = Scope::Device;
  uint32_t Instance = 0;

  auto operator<=>(const Facet &) const = default;
};

/// All that causality order puts before some point of an agent. Whatever synchronizes passes on a
/// whole view, so a new kind of order is a new facet and nothing more. Copies share their storage.
class View {
public:
  View() = default;
  explicit View(Clock Ordered) : Ordered(std::move(Ordered)) {}

  void join(const View &Other) {
    Ordered.join(Other.Ordered);
    if (Other.Facets && Other.Facets != Facets)
      joinFacets(Other.Facets);
  }
  void join(const Clock &News) { Ordered.join(News); }
  /// Joins `News` into each of these facets, which are in order.
  void join(llvm::ArrayRef<Facet> Into, const Clock &News);

  /// The accesses that are ordered in all of memory.
  const Clock &ordered() const { return Ordered; }
  Clock facet(Facet Which) const;
  bool hasFacets() const { return Facets != nullptr; }
  bool empty() const { return Ordered.empty() && !Facets; }

  /// A view with `Plain` in place of `ordered()`, whose facets `Rename` has renamed or dropped. It
  /// must keep their order.
  View transformed(Clock Plain, llvm::function_ref<std::optional<Facet>(Facet)> Rename) const;
  /// Only which operations are complete.
  View completions() const;
  /// What is of use to agents that share no less than `Level` with the holder.
  View sentThrough(Scope Level) const;

  bool sharesStorageWith(const View &Other) const {
    return Ordered.sharesStorageWith(Other.Ordered) && Facets == Other.Facets;
  }

private:
  /// In order, and never empty.
  struct FacetList : llvm::RefCountedBase<FacetList> {
    llvm::SmallVector<std::pair<Facet, Clock>, 3> Entries;
  };

  void joinFacets(const llvm::IntrusiveRefCntPtr<const FacetList> &Other);

  Clock Ordered;
  llvm::IntrusiveRefCntPtr<const FacetList> Facets;
};

} // namespace lanesmith::memory_model
