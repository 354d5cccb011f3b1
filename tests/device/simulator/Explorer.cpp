#include "tests/device/simulator/Explorer.h"

#include "tests/device/simulator/Harness.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

using llvm::formatv;

namespace lanesmith::test {
namespace {

constexpr unsigned Everyone = (1 << NumActors) - 1, FirstWarps = 0b0011100111;
constexpr unsigned SumsOffset = 3 * DataBytes, FlagsOffset = 256;

unsigned ctaOf(unsigned Actor) { return Actor / ActorsPerCta; }
unsigned ctaMates(unsigned Actor) {
  return ((1 << ActorsPerCta) - 1) << ctaOf(Actor) * ActorsPerCta;
}
unsigned warpMates(unsigned Actor) {
  return ctaMates(Actor) & (FirstWarps >> Actor & 1 ? FirstWarps : ~FirstWarps);
}

class ProgramDrawer {
public:
  explicit ProgramDrawer(std::mt19937 &Random) : Random(Random) {}

  Program draw() {
    for (unsigned Count = 2 + below(6); Count > 0; --Count) {
      addAccess();
      for (unsigned Syncs = below(3); Syncs > 0; --Syncs)
        addSynchronization();
    }
    return P;
  }

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  unsigned anActor() { return below(Reach); }

  void addAccess() {
    Step S{static_cast<Step::Kind>(below(5) / 2)};
    S.Actors = 1U << anActor() | (below(4) ? 0 : Random() & ((1U << Reach) - 1));
    S.In = below(4) ? Favourite : static_cast<Step::Place>(below(3));
    S.Size = S.Does == Step::AtomicAdd ? 4 : 1 << below(4);
    S.Offset = below(Spread) / S.Size * S.Size;
    S.Value = below(3);
    S.Wide = below(4);
    P.push_back(S);
  }

  void addSynchronization() {
    unsigned Warps = below(2) ? FirstWarps : Everyone & ~FirstWarps;
    switch (below(7)) {
    case 0:
      return P.push_back({Step::Shuffle, 0b0001100011});
    case 1:
      return P.push_back(
          {Step::WarpBarrier, (0b111U & ~(1U << below(4))) << ActorsPerCta * below(2)});
    case 2:
      return P.push_back({Step::CtaBarrier, Everyone});
    case 3:
      P.push_back({.Does = Step::NamedArrive, .Actors = Warps, .Value = ++Number});
      maybeAddAccess();
      return P.push_back({.Does = Step::NamedSync, .Actors = Everyone & ~Warps, .Value = Number});
    case 4:
      P.push_back({.Does = Step::ClusterArrive, .Actors = Everyone, .Orders = below(4) != 0});
      maybeAddAccess();
      return P.push_back({Step::ClusterWait, Everyone});
    default:
      return addHandoff();
    }
  }

  void maybeAddAccess() {
    if (below(3) == 0)
      addAccess();
  }

  /// From the actor of the latest access, by a flag with any mix of orderings and fences.
  void addHandoff() {
    unsigned From = std::bit_floor(P.back().Actors), To = 1U << anActor();
    bool MayBeNarrow = ctaMates(std::countr_zero(From)) & To;
    auto Add = [&](Step::Kind Does, unsigned Actors) {
      bool Wide = below(4) || (Does != Step::Fence && !MayBeNarrow);
      P.push_back(
          {.Does = Does, .Actors = Actors, .Value = Number, .Orders = below(3) != 0, .Wide = Wide});
    };
    ++Number;
    if (below(2))
      Add(Step::Fence, From);
    maybeAddAccess();
    Add(Step::Raise, From);
    Add(Step::Await, To);
    if (below(2))
      Add(Step::Fence, To);
  }

  std::mt19937 &Random;
  Program P;
  unsigned Number = 0;
  // Each program has its own bias, so that its accesses meet often.
  unsigned Reach = std::array{3U, ActorsPerCta, NumActors}[below(3)], Spread = 4 << below(3);
  Step::Place Favourite = static_cast<Step::Place>(below(3));
};

std::string toPtx(const Step &S) {
  const char *Space = S.In == Step::Global ? "global" : "shared::cluster",
             *Scope = S.Wide ? "gpu" : "cta";
  std::string Address = formatv("[{0}+{1}]", std::array{"%out", "%smem", "%r9"}[S.In], S.Offset);
  std::string Flag = formatv("[%out+{0}]", FlagsOffset + 4 * S.Value);
  switch (S.Does) {
  case Step::Load:
    return formatv("ld.{0}.u{1} %d0, {2}; mov.b64 {{%r1, %r2}, %d0; add.u32 %r1, %r1, %r2; "
                   "mad.lo.u32 %r0, %r0, 31, %r1;",
                   Space, 8 * S.Size, Address);
  case Step::Store:
    return formatv(
        "cvt.u64.u8 %d0, {3}; mul.lo.u64 %d0, %d0, 0x0101010101010101; st.{0}.u{1} {2}, %d0;",
        Space, 8 * S.Size, Address, S.Value ? std::to_string(S.Value) : "%r0");
  case Step::AtomicAdd:
    return formatv("red.{0}.{1}.add.u32 {2}, 0x01010101;", Scope, Space, Address);
  case Step::Shuffle:
    return "shfl.sync.bfly.b32 %r0, %r0, 1, 31, 3;";
  case Step::WarpBarrier:
    return formatv("bar.warp.sync {0};", (S.Actors | S.Actors >> ActorsPerCta) & 0b111);
  case Step::CtaBarrier:
    return "barrier.sync 0;";
  case Step::NamedSync:
  case Step::NamedArrive:
    return formatv("barrier.{0} {1}, 64;", S.Does == Step::NamedSync ? "sync" : "arrive", S.Value);
  case Step::ClusterArrive:
    return S.Orders ? "barrier.cluster.arrive;" : "barrier.cluster.arrive.relaxed;";
  case Step::ClusterWait:
    return "barrier.cluster.wait;";
  case Step::Fence:
    return formatv("fence.acq_rel.{0};", Scope);
  case Step::Raise:
    return formatv("st.{0}.{1}.global.u32 {2}, 1;", S.Orders ? "release" : "relaxed", Scope, Flag);
  case Step::Await:
    return formatv("poll: ld.{0}.{1}.global.u32 %r1, {2}; setp.eq.u32 %p0, %r1, 0; @%p0 bra poll;",
                   S.Orders ? "acquire" : "relaxed", Scope, Flag);
  }
  llvm_unreachable("no such step");
}

using VectorClock = std::array<unsigned, NumActors>;

void join(VectorClock &Into, const VectorClock &Other) {
  for (unsigned Actor = 0; Actor < NumActors; ++Actor)
    Into[Actor] = std::max(Into[Actor], Other[Actor]);
}

class Explorer {
public:
  explicit Explorer(const Program &P) : P(P), Arrivals(P.size()) {
    Result.Output.resize(SumsOffset + 4 * NumActors);
    for (unsigned Actor = 0; Actor < NumActors; ++Actor) {
      Threads[Actor].Now[Actor] = 1;
      Threads[Actor].Sum = Actor;
    }
  }

  Exploration run(std::mt19937 &Random) {
    // A thread often keeps running, since the schedules that show most are the lopsided ones.
    unsigned Stickiness = 1 + Random() % 8, Finished = 0;
    for (unsigned Actor = 0; Finished != Everyone;
         Actor = Random() % Stickiness ? Actor : Random() % NumActors) {
      Thread &T = Threads[Actor];
      if (T.Next == P.size())
        Finished |= 1U << Actor;
      else if (!(P[T.Next].Actors >> Actor & 1) || tryStep(Actor, P[T.Next]))
        ++T.Next;
    }
    for (unsigned Actor = 0; Actor < NumActors; ++Actor)
      std::memcpy(&Result.Output[SumsOffset + 4 * Actor], &Threads[Actor].Sum, 4);
    return Result;
  }

private:
  /// What is published to those in the same CTA, and to all.
  struct Scoped {
    VectorClock Near{}, Far{};
  };

  struct Thread {
    size_t Next = 0;
    uint32_t Sum = 0;
    VectorClock Now{};
    Scoped Fenced, Observed;
  };

  struct Arrival {
    VectorClock Published;
    uint32_t Sum;
  };

  struct Touch {
    unsigned Actor, Time;
    const Step *By;
    uint8_t Stored;
  };

  void touch(unsigned Actor, const Step &S, unsigned Byte, uint8_t Stored) {
    for (const Touch &Earlier : Touches[Byte]) {
      bool SameKind = Earlier.By->Does == S.Does;
      bool InScope = ctaOf(Earlier.Actor) == ctaOf(Actor) || (S.Wide && Earlier.By->Wide);
      bool Excused = SameKind && (S.Does == Step::AtomicAdd ? InScope : Earlier.Stored == Stored);
      Result.SawRace |= !Excused && Earlier.Time > Threads[Actor].Now[Earlier.Actor];
    }
    Touches[Byte].push_back({Actor, Threads[Actor].Now[Actor], &S, Stored});
  }

  void access(Thread &T, unsigned Actor, const Step &S) {
    unsigned Region = S.In == Step::Global ? 0 : 1 + (ctaOf(Actor) ^ (S.In == Step::PeerShared));
    unsigned First = Region * DataBytes + S.Offset;
    uint8_t Stored = S.Does != Step::Store ? 0 : S.Value ? S.Value : T.Sum;
    for (unsigned Byte = First; Byte < First + S.Size; ++Byte)
      touch(Actor, S, Byte, Stored);
    uint64_t Value = 0;
    std::memcpy(&Value, &Result.Output[First], S.Size);
    if (S.Does == Step::Load)
      T.Sum = T.Sum * 31 + Value + (Value >> 32);
    else
      Value = S.Does == Step::Store ? Stored * 0x0101010101010101U : Value + 0x01010101;
    std::memcpy(&Result.Output[First], &Value, S.Size);
  }

  VectorClock publish(unsigned Actor) {
    VectorClock Past = Threads[Actor].Now;
    ++Threads[Actor].Now[Actor];
    return Past;
  }

  /// Arrives at step `At`, unless it has, and says whether all of `Others` have.
  bool meet(unsigned Actor, size_t At, unsigned Others) {
    Thread &T = Threads[Actor];
    if (At == T.Next && !Arrivals[At].contains(Actor))
      Arrivals[At][Actor] = {P[At].Orders ? publish(Actor) : T.Fenced.Far, T.Sum};
    for (unsigned Other = 0; Other < NumActors; ++Other)
      if (Others >> Other & 1 && !Arrivals[At].contains(Other))
        return false;
    return true;
  }

  void learn(unsigned Actor, size_t At, unsigned Others) {
    for (const auto &[Other, A] : Arrivals[At])
      if (Others >> Other & 1)
        join(Threads[Actor].Now, A.Published);
  }

  bool synchronize(unsigned Actor, size_t At, unsigned Others) {
    return meet(Actor, At, Others) && (learn(Actor, At, Others), true);
  }

  size_t latest(Step::Kind Does, size_t Before) const {
    while (P[--Before].Does != Does) {
    }
    return Before;
  }

  bool await(Thread &T, unsigned Actor, const Step &S) {
    size_t At = latest(Step::Raise, T.Next);
    if (!Raised.contains(At))
      return false;
    Scoped Seen;
    if (P[At].Actors & ctaMates(Actor))
      Seen.Near = Raised[At].Near;
    if (S.Wide && P[At].Wide)
      Seen.Far = Raised[At].Far;
    join(S.Orders ? T.Now : T.Observed.Near, Seen.Near);
    join(S.Orders ? T.Now : T.Observed.Far, Seen.Far);
    return true;
  }

  /// False if the actor has to wait.
  bool tryStep(unsigned Actor, const Step &S) {
    Thread &T = Threads[Actor];
    switch (S.Does) {
    case Step::Load:
    case Step::Store:
    case Step::AtomicAdd:
      access(T, Actor, S);
      return true;
    case Step::Shuffle:
      if (!meet(Actor, T.Next, S.Actors & ctaMates(Actor)))
        return false;
      T.Sum = Arrivals[T.Next][Actor % ActorsPerCta ? Actor - 1 : Actor + 1].Sum;
      return true;
    case Step::WarpBarrier:
    case Step::CtaBarrier:
      return synchronize(Actor, T.Next, S.Actors & ctaMates(Actor));
    case Step::NamedArrive:
      return meet(Actor, T.Next, warpMates(Actor));
    case Step::NamedSync:
      return synchronize(Actor, T.Next, warpMates(Actor)) &&
             synchronize(Actor, latest(Step::NamedArrive, T.Next), ctaMates(Actor) & ~S.Actors);
    case Step::ClusterArrive:
      return meet(Actor, T.Next, 0);
    case Step::ClusterWait:
      return synchronize(Actor, latest(Step::ClusterArrive, T.Next), Everyone);
    case Step::Fence:
      join(T.Now, T.Observed.Near);
      join(T.Now, S.Wide ? T.Observed.Far : VectorClock());
      T.Fenced.Near = publish(Actor);
      T.Fenced.Far = S.Wide ? T.Fenced.Near : T.Fenced.Far;
      return true;
    case Step::Raise:
      Raised[T.Next] = S.Orders ? Scoped{T.Now, publish(Actor)} : T.Fenced;
      return true;
    case Step::Await:
      return await(T, Actor, S);
    }
    llvm_unreachable("no such step");
  }

  const Program &P;
  Exploration Result;
  std::array<Thread, NumActors> Threads;
  std::vector<std::map<unsigned, Arrival>> Arrivals;
  std::map<size_t, Scoped> Raised;
  std::array<std::vector<Touch>, SumsOffset> Touches;
};

} // namespace

Program drawProgram(std::mt19937 &Random) { return ProgramDrawer(Random).draw(); }

Launch toLaunch(const Program &P) {
  // %r8 is the actor's bit, or zero. The other lanes of its warp follow it to a barrier, by %r7.
  std::string Body = R"(
    shr.u32 %r1, %t, 5; and.b32 %r2, %t, 31; mad.lo.u32 %r7, %r1, 3, %r2; mad.lo.u32 %r6, %cta, 5, %r7;
    setp.lt.u32 %p7, %r2, 3; shl.b32 %r7, 1, %r6; selp.b32 %r8, %r7, 0, %p7; shfl.sync.idx.b32 %r7, %r7, 0, 31, -1;
    xor.b32 %r1, %cta, 1; mapa.shared::cluster.u32 %r9, %smem, %r1; mov.u32 %r0, %r6;
    @%first st.shared.v4.u32 [%smem], {0, 0, 0, 0}; barrier.cluster.arrive; barrier.cluster.wait;
)";
  for (const Step &S : P) {
    bool ByWarp = S.Does >= Step::CtaBarrier && S.Does <= Step::ClusterWait;
    Body +=
        formatv("{{ and.b32 %r1, {0}, {1}; setp.eq.u32 %p0, %r1, 0; @%p0 bra skip; {2} skip: }\n",
                ByWarp ? "%r7" : "%r8", S.Actors, toPtx(S));
  }
  Body += formatv("barrier.cluster.arrive; barrier.cluster.wait; mad.wide.u32 %d0, %r6, 4, %out; "
                  "@%p7 st.global.u32 [%d0+{0}], %r0;"
                  "ld.shared.v2.u64 {{%d1, %d2}, [%smem]; mad.wide.u32 %d0, %cta, {1}, %out; "
                  "st.global.v2.u64 [%d0+{1}], {{%d1, %d2};",
                  SumsOffset, DataBytes);
  return kernel(Body, {34, 2, 2});
}

Exploration explore(const Program &P, std::mt19937 &Random) { return Explorer(P).run(Random); }

} // namespace lanesmith::test
