#include "device/memory-model/Flag.h"

namespace lanesmith::memory_model {

static std::pair<unsigned, uint32_t> keyOf(const FlagAccess &A, Scope Level) {
  return {static_cast<unsigned>(Level), A.By.instanceOf(Level)};
}

void Flag::acquire(const FlagAccess &A) {
  forEachScopeUpTo(A.Kind.Reach, [&](Scope Level) {
    View Published = Released.lookup(keyOf(A, Level));
    if (A.Kind.Acquires) {
      if (const OpenPatterns *Begun = A.By.findPatternsAt(A.Member, A.In, A.Offset))
        Published.join(Begun->Observed[Level]);
      A.By.learn(memberBit(A.Member), Published);
    } else if (!Published.empty()) {
      A.By.observe(A.Member, Level, Published);
      A.By.patternsAt(A.Member, A.In, A.Offset).Observed[Level].join(Published);
    }
  });
}

void Flag::receive(const FlagAccess &A) {
  if (Bytes != A.Kind.Bytes) {
    *this = {};
    Bytes = A.Kind.Bytes;
  }
  if (A.Kind.Observes)
    acquire(A);
  if (FencedBeforeWrites.empty() && FencedBeforeReads.empty())
    return;
  View News;
  forEachScopeUpTo(A.Kind.Reach, [&](Scope Level) {
    News.join(FencedBeforeWrites.lookup(keyOf(A, Level)));
    if (A.Kind.Writes)
      News.join(FencedBeforeReads.lookup(keyOf(A, Level)));
  });
  A.By.learn(memberBit(A.Member), News);
}

void Flag::release(const FlagAccess &A, Tick Before) {
  // A read-modify-write passes the releases before it on, and a store does not.
  if (!A.Kind.Reads)
    Released.clear();
  if (A.Kind.Releases) {
    View Past = A.By.pastOf(A.Member, Before);
    OpenPatterns &Begun = A.By.patternsAt(A.Member, A.In, A.Offset);
    forEachScopeUpTo(A.Kind.Reach, [&](Scope Level) { Begun.Released[Level] = Past; });
  }
  const OpenPatterns *Begun = A.By.findPatternsAt(A.Member, A.In, A.Offset);
  if (!Begun && !A.By.hasFenced())
    return;
  forEachScopeUpTo(A.Kind.Reach, [&](Scope Level) {
    View Past = A.By.releasedByFences(A.Member, Level);
    if (Begun)
      Past.join(Begun->Released[Level]);
    if (!Past.empty())
      Released[keyOf(A, Level)].join(Past.sentThrough(Level));
  });
}

void Flag::send(const FlagAccess &A, Tick Before) {
  if (A.Kind.Writes)
    release(A, Before);
  View Fenced = A.By.viewOf(A.Member).transformed({}, [](Facet Which) -> std::optional<Facet> {
    if (Which.Is != Facet::Fenced)
      return std::nullopt;
    return Facet{Facet::Communicated, Which.Level, Which.Instance};
  });
  if (Fenced.empty())
    return;
  ViewsByScope &Filed = A.Kind.Writes ? FencedBeforeWrites : FencedBeforeReads;
  forEachScopeUpTo(A.Kind.Reach,
                   [&](Scope Level) { Filed[keyOf(A, Level)].join(Fenced.sentThrough(Level)); });
}

} // namespace lanesmith::memory_model
