// Litmus tests from the memory consistency model of the PTX ISA 9.1, whose sections they cite. In
// each, weak accesses to some data race unless the rest puts them in causality order (8.7.1). Each
// runs with its threads in every order, since a verdict may not depend on which starts first.

#include "tests/device/simulator/Harness.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using llvm::formatv;

namespace lanesmith::test {
namespace {

/// How far apart the threads are.
enum Distance : uint8_t { Lanes, Warps, Ctas, Clusters };
constexpr Distance Distances[] = {Lanes, Warps, Ctas, Clusters};

/// Each scope, and the greatest distance that it holds (8.5).
const std::pair<std::string, Distance> Scopes[] = {
    {"cta", Warps}, {"cluster", Ctas}, {"gpu", Clusters}, {"sys", Clusters}};

const std::string Write = "st.global.u32 DATA, 7;", Read = "ld.global.u32 %r1, DATA;";

/// Repeats `Load`, which sets %r0, until that is at least `Least`.
std::string await(const std::string &Load, unsigned Least = 1) {
  return formatv("{{ spin: {0} setp.lt.u32 %p0, %r0, {1}; @%p0 bra spin; }", Load, Least);
}

std::string inScope(const std::string &Code, const std::string &Scope) {
  return substitute(Code, "SCOPE", Scope);
}

std::string withAddresses(std::string Code) {
  for (auto [Name, Address] :
       {std::pair("DATA", "[%out]"), std::pair("FLAG", "[%out+8]"), std::pair("NEXT", "[%out+16]")})
    Code = substitute(Code, Name, Address);
  return inScope(Code, "gpu");
}

void expectVerdict(const Launch &L, bool IsCorrect) {
  Outcome Result = simulate(L);
  EXPECT_EQ(verdict(Result), IsCorrect ? Verdict::Pass : Verdict::Race) << L.Ptx << report(Result);
}

/// Runs each of `Threads` in one thread.
void litmus(const std::vector<std::string> &Threads, Distance Apart, bool IsCorrect) {
  const uint32_t Count = Threads.size();
  const Shape Shapes[] = {{Count}, {32 * Count}, {1, Count, Count}, {1, Count}};
  std::vector<unsigned> Order(Count);
  std::iota(Order.begin(), Order.end(), 0);
  do {
    std::string Body;
    for (unsigned Place = 0; Place < Count; ++Place)
      Body += formatv("{{ setp.ne.u32 %p7, %index, {0}; @%p7 bra skip; {1} skip: }\n",
                      Apart == Warps ? 32 * Place : Place, Threads[Order[Place]]);
    expectVerdict(kernel(withAddresses(Body), Shapes[Apart]), IsCorrect);
  } while (std::ranges::next_permutation(Order).found);
}

struct Half {
  std::string Code;
  bool IsPattern;
};

const std::string Raise = "st.relaxed.SCOPE.global.u32 FLAG, 1;",
                  Poll = "ld.relaxed.SCOPE.global.u32 %r0, FLAG;",
                  Release = "st.release.SCOPE.global.u32 FLAG, 1;",
                  Acquire = "ld.acquire.SCOPE.global.u32 %r0, FLAG;";

// The three release patterns and the three acquire patterns of 8.8, and near misses.
const Half Writers[] = {
    {Write + Release, true},
    {Write + "fence.acq_rel.SCOPE;" + Raise, true},
    {Write + "fence.sc.SCOPE;" + Raise, true},
    {Write + "fence.release.SCOPE;" + Raise, true},
    {Write + "atom.release.SCOPE.global.exch.b32 %r0, FLAG, 1;", true},
    {Write + "red.release.SCOPE.global.add.u32 FLAG, 1;", true},
    {Write + "st.release.SCOPE.global.u32 FLAG, 0;" + Raise, true},
    {Write + "membar.gl; st.volatile.global.u32 FLAG, 1;", true}, // 8.4.2
    {Write + Raise, false},
    {Write + "st.volatile.global.u32 FLAG, 1;", false},
    {Write + "fence.acquire.SCOPE;" + Raise, false},
    {Write + Raise + "fence.sc.SCOPE;", false},
    {"fence.sc.SCOPE;" + Write + Raise, false},
    {"st.release.SCOPE.global.u32 FLAG, 0;" + Write + Raise, false},
    {Write + "st.release.SCOPE.global.u32 NEXT, 1;" + Raise, false},
    {Write + "fence.sc.SCOPE; st.global.u32 FLAG, 1;", false},
};
const Half Readers[] = {
    {await(Acquire) + Read, true},
    {await(Poll) + "fence.acq_rel.SCOPE;" + Read, true},
    {await(Poll) + "fence.sc.SCOPE;" + Read, true},
    {await(Poll) + "fence.acquire.SCOPE;" + Read, true},
    {await(Poll) + Acquire + Read, true},
    {await("atom.acquire.SCOPE.global.or.b32 %r0, FLAG, 0;") + Read, true},
    {await("ld.volatile.global.u32 %r0, FLAG;") + "membar.gl;" + Read, true},
    {await(Poll) + Read, false},
    {await(Poll) + "fence.release.SCOPE;" + Read, false},
    {await(Poll) + Read + "fence.sc.SCOPE;", false},
    {"fence.sc.SCOPE;" + await(Poll) + Read, false},
    {await(Poll) + "ld.acquire.SCOPE.global.u32 %r0, [%out+24];" + Read, false},
};

// 8.10.6, "Message Passing".
TEST(MessagePassing, NeedsAReleasePatternAndAnAcquirePattern) {
  for (const Half &Writer : Writers)
    for (const Half &Reader : Readers)
      for (Distance Apart : Distances)
        litmus({Writer.Code, Reader.Code}, Apart, Writer.IsPattern && Reader.IsPattern);
}

// 8.9.4: the first operation of the one pattern and the last of the other are morally strong.
TEST(MessagePassing, NeedsEachScopeToHoldTheOtherThread) {
  for (const auto &[First, FirstHolds] : Scopes)
    for (const auto &[Second, SecondHolds] : Scopes)
      for (Distance Apart : Distances) {
        bool Holds = Apart <= std::min(FirstHolds, SecondHolds);
        litmus({inScope(Write + Release, First), inScope(await(Acquire) + Read, Second)}, Apart,
               Holds);
        for (std::string Fence : {"fence.acq_rel.", "fence.sc."})
          litmus({Write + Fence + First + ";" + Raise, await(Poll) + Fence + Second + ";" + Read},
                 Apart, Holds);
      }
}

// 8.11.1.
TEST(MessagePassing, AReductionIsNoAcquire) {
  for (bool IsAtom : {true, false})
    litmus({Write + Release + "st.relaxed.gpu.global.u32 NEXT, 1;",
            await("ld.relaxed.gpu.global.u32 %r0, NEXT;") +
                (IsAtom ? "atom.global.add.u32 %r0, FLAG, 1;" : "red.global.add.u32 FLAG, 1;") +
                "fence.acquire.gpu;" + Read},
           Clusters, IsAtom);
}

// 8.9.2: observation order passes through atomics, and through nothing else.
TEST(MessagePassing, AReleaseSequenceSurvivesAtomicsButNotStores) {
  for (Distance Apart : Distances)
    for (bool IsAtomic : {true, false})
      litmus(
          {Write + Release,
           await(Poll) +
               (IsAtomic ? "red.global.add.u32 FLAG, 1;" : "st.relaxed.gpu.global.u32 FLAG, 2;") +
               "st.relaxed.gpu.global.u32 NEXT, 1;",
           await("ld.relaxed.gpu.global.u32 %r0, NEXT;") + await(Acquire, 2) + Read},
          Apart, IsAtomic);
}

// 9.7.13.1 to 9.7.13.3, and 8.9.4 (2) and (3). Thread 0 writes, and the last thread reads.
TEST(MessagePassing, ByBarriers) {
  struct Case {
    Shape Size;
    std::string Barrier;
    bool Orders;
  };
  const std::string Wait = "barrier.cluster.wait;";
  const Case Cases[] = {
      {{32}, "bar.warp.sync -1;", true},
      {{32}, "and.b32 %r2, %t, 16; shl.b32 %r2, 0xFFFF, %r2; bar.warp.sync %r2;", false},
      {{32}, "vote.sync.any.pred %p0, %first, -1;", false},
      {{64}, "bar.warp.sync -1;", false},
      {{64}, "bar.sync 0;", true},
      {{64}, "barrier.red.or.pred %p0, 0, %first;", true},
      {{64}, "@%p6 bar.arrive 1, 64; @!%p6 bar.sync 1, 64;", true},
      {{64}, "@!%p6 bar.arrive 1, 64; @%p6 bar.sync 1, 64;", false},
      {{96}, "@%p6 exit; bar.sync 1, 64;", false},
      {{64}, "fence.sc.gpu;", false},
      {{32, 2, 2}, "bar.sync 0;", false},
      {{32, 2, 2}, "barrier.cluster.arrive;" + Wait, true},
      {{32, 2, 2}, "barrier.cluster.arrive;", false},
      {{32, 2, 2}, "barrier.cluster.arrive.relaxed;" + Wait, false},
      {{32, 2, 2}, "fence.acq_rel.cluster; barrier.cluster.arrive.relaxed;" + Wait, true},
      {{32, 2, 2}, "fence.acq_rel.cta; barrier.cluster.arrive.relaxed;" + Wait, false},
      {{32, 4, 2}, "barrier.cluster.arrive;" + Wait, false},
  };
  for (const auto &[Size, Barrier, Orders] : Cases)
    for (bool Mirrored : {false, true}) {
      uint32_t Last = Size.Threads * Size.Ctas - 1;
      expectVerdict(kernel(withAddresses(formatv(
                               "{0} setp.lt.u32 %p6, %index, 32; setp.eq.u32 %p5, %index, 0;"
                               "setp.eq.u32 %p4, %index, {1}; @%p5 {2} {3} @%p4 {4}",
                               Mirrored ? formatv("sub.u32 %index, {0}, %index;", Last).str() : "",
                               Last, Write, Barrier, Read)),
                           Size),
                    Orders);
    }
}

// 8.10.6, "Store Buffering". If the first thread's load missed the second's store, its fence came
// first in Fence-SC order (8.9.3), and so synchronizes with the other (8.9.4).
TEST(StoreBuffering, NeedsMorallyStrongScFences) {
  for (const auto &[Scope, Holds] : Scopes)
    // The branches of one warp run in one order only, and so would take one of the two paths.
    for (Distance Apart : {Warps, Ctas, Clusters})
      for (std::string First : {"sc", "acq_rel"})
        for (std::string Second : {"sc", "acq_rel"})
          litmus({formatv("{0} fence.{1}.{2}; {3} add.u32 %r0, %r0, 1;"
                          "st.relaxed.gpu.global.u32 NEXT, %r0;",
                          Write, First, Scope, Poll),
                  formatv("{0} fence.{1}.{2}; {3} setp.eq.u32 %p1, %r0, 1; @%p1 {4}", Raise, Second,
                          Scope, await("ld.relaxed.gpu.global.u32 %r0, NEXT;"), Read)},
                 Apart, First == "sc" && Second == "sc" && Apart <= Holds);
}

// Whichever fence comes first, one store is left unordered with the other thread's load.
TEST(StoreBuffering, NeedsStrongAccessesToBeFreeOfRaces) {
  for (Distance Apart : Distances)
    for (std::string Strength : {"relaxed.gpu", "weak"}) {
      auto Thread = [&](const char *Own, const char *Other) -> std::string {
        return formatv("st.{0}.global.u32 {1}, 1; fence.sc.gpu; ld.{0}.global.u32 %r0, {2};",
                       Strength, Own, Other);
      };
      litmus({Thread("FLAG", "NEXT"), Thread("NEXT", "FLAG")}, Apart, Strength != "weak");
    }
}

// 8.9.5: base causality order is transitive.
TEST(Causality, PassesThroughAThirdThread) {
  const std::string Forward = "st.relaxed.gpu.global.u32 NEXT, 1;";
  const Half Middles[] = {
      {await(Acquire) + "st.release.gpu.global.u32 NEXT, 1;", true},
      {await(Poll) + "fence.acq_rel.gpu;" + Forward, true},
      {await(Poll) + "fence.acquire.gpu; fence.release.gpu;" + Forward, true},
      {await(Poll) + "fence.release.gpu; fence.acquire.gpu;" + Forward, false},
      {await(Poll) + "st.release.gpu.global.u32 NEXT, 1;", false},
      {await(Acquire) + Forward, false},
      {await(Poll) + Forward, false},
  };
  for (Distance Apart : Distances)
    for (const auto &[Middle, IsLink] : Middles)
      litmus({Write + Release, Middle, await("ld.acquire.gpu.global.u32 %r0, NEXT;") + Read}, Apart,
             IsLink);
}

// 8.9.5 (2): a strong write precedes what follows a read that observed it.
TEST(Causality, StartsWithAnObservedWrite) {
  for (Distance Apart : Distances)
    for (bool Synchronizes : {true, false})
      litmus({Raise,
              await(Poll) + "st." + (Synchronizes ? "release" : "relaxed") +
                  ".gpu.global.u32 NEXT, 1;",
              await("ld.acquire.gpu.global.u32 %r0, NEXT;") + "ld.global.u32 %r1, FLAG;"},
             Apart, Synchronizes);
}

/// Thread 40 of each CTA writes, thread 0 takes a ticket, and thread 40 of the last CTA reads.
Launch lastBlock(const std::string &Before, const std::string &Ticket, const std::string &After) {
  return kernel(formatv(R"(
      setp.eq.u32 %p6, %t, 40; mad.wide.u32 %d0, %cta, 4, %out; @%p6 st.global.u32 [%d0+4], 7; {0}
      @%first atom.{1}.gpu.global.add.u32 %r0, [%out], 1; @%first st.shared.u32 [%smem], %r0;
      bar.sync 0; ld.shared.u32 %r0, [%smem]; setp.ne.u32 %p0, %r0, 2; @%p0 exit; {2}
      @%p6 ld.global.v2.u32 {{%r1, %r2}, [%out+8]; @%p6 ld.global.u32 %r1, [%out+4];)",
                        Before, Ticket, After),
                {64, 3});
}

// Barriers carry a pattern to the other threads of the CTA (8.9.5).
TEST(Causality, PassesThroughBarriersAndATicket) {
  expectVerdict(lastBlock("bar.sync 0;", "acq_rel", ""), true);
  expectVerdict(lastBlock("bar.sync 0;", "release", ""), false);
  expectVerdict(lastBlock("bar.sync 0;", "acquire", ""), false);
  expectVerdict(lastBlock("", "acq_rel", ""), false);
}

// Here the fences are in other threads than the ticket, so they form no pattern. But were the
// reader's fence first in Fence-SC order, its ticket would precede an earlier one in causality
// order, against Coherence (8.10.1).
TEST(Causality, ForcesTheOrderOfScFences) {
  expectVerdict(lastBlock("membar.gl; bar.sync 0;", "relaxed", "membar.gl;"), true);
  expectVerdict(lastBlock("membar.gl; bar.sync 0;", "relaxed", ""), false);
  expectVerdict(lastBlock("membar.gl;", "relaxed", "membar.gl;"), false);
  expectVerdict(lastBlock("membar.gl; bar.sync 0;", "relaxed", "membar.cta;"), false);
  expectVerdict(lastBlock("membar.gl; bar.sync 0;", "relaxed", "fence.acq_rel.gpu;"), false);
  expectVerdict(lastBlock("fence.acq_rel.gpu; bar.sync 0;", "relaxed", "membar.gl;"), false);
}

// 8.10.3, and 8.2.4 and 8.2.5 on what the accesses of a vector or a packed type are.
TEST(Atomicity, NeedsMorallyStrongAccesses) {
  for (const auto &[Scope, Holds] : Scopes)
    for (Distance Apart : Distances)
      litmus({"atom." + Scope + ".global.inc.u32 %r0, FLAG, 9;", "red.gpu.global.add.u32 FLAG, 1;"},
             Apart, Apart <= Holds);
  const std::string Word = "red.global.add.f32 FLAG, 1.0;",
                    Pair = "red.global.add.noftz.f16x2 FLAG, %t;";
  litmus({Word, "ld.relaxed.gpu.global.v2.u32 {%r0, %r1}, FLAG;"}, Clusters, true);
  litmus({Word, "ld.relaxed.gpu.global.u64 %d0, FLAG;"}, Clusters, false);
  litmus({Pair, "ld.relaxed.gpu.global.u16 %h0, FLAG;"}, Clusters, true);
  litmus({Pair, Word}, Clusters, false);
}

} // namespace
} // namespace lanesmith::test
