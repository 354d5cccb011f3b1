// For each hazard, a minimal kernel that shows it and a twin that differs in one place and passes.

#include "tests/device/simulator/Twins.h"

namespace lanesmith::test {
namespace {

constexpr Shape OneWarp{32}, TwoWarps{64}, ThreeWarps{96}, TwoCtas{32, 2}, Cluster{32, 2, 2};

#define SYNC "barrier.cluster.arrive; barrier.cluster.wait;"
#define PEER "xor.b32 %r8, %cta, 1; mapa.shared::cluster.u32 %r9, %own, %r8;"
#define WARP1 "setp.ge.u32 %p7, %t, 32;"
#define OTHER "xor.b32 %r8, %t, 32; mad.lo.u32 %r9, %r8, 4, %smem;"
#define NEXT "xor.b32 %r8, %t, 1; mad.lo.u32 %r9, %r8, 4, %smem;"
// CTA 1 writes word 1 and raises word 0; CTA 0, which starts first, waits and then reads.
#define HANDOFF(Raise, Poll, After)                                                                \
  "@!%first exit; setp.eq.u32 %p0, %cta, 0; @%p0 bra wait; st.global.u32 [%out+4], 7;" Raise       \
  "exit; wait:" Poll "setp.eq.u32 %p1, %r0, 0; @%p1 bra wait;" After                               \
  "ld.global.u32 %r1, [%out+4];"

// clang-format off
const Twins Races[] = {
    {"ReadAfterWrite", TwoWarps, OTHER "st.shared.u32 [%own], %t; $$ ld.shared.u32 %r0, [%r9];",
     "", "bar.sync 0;", "race: race between warps in shared memory"},
    {"WriteAfterRead", TwoWarps, OTHER "ld.shared.u32 %r0, [%r9]; $$ st.shared.u32 [%own], %t;",
     "", "bar.sync 0;", "race: race between warps in shared memory"},
    {"ReadAfterBulkStore", TwoWarps, "@%first st.bulk.weak.shared::cta [%smem], 256, 0; $$ ld.shared.u32 %r0, [%own];",
     "bar.warp.sync -1;", "bar.sync 0;", "race: race between warps in shared memory"},
    {"StoresOfDifferentValues", TwoWarps, "shr.u32 %r0, %t, 5; st.shared.u32 [%smem], $$;",
     "%r0", "7", "race: race between warps in shared memory: store and store"},
    {"LanesOfOneStore", OneWarp, "st.shared.u32 [%smem], $$;",
     "%t", "7", "race: race between lanes of one warp"},
    {"UnwrittenAgainstWritten", OneWarp, "$$ st.shared.u32 [%smem], %r0;",
     "@%first mov.b32 %r0, 0xCDCDCDCD;", "", "race: race between lanes of one warp"},
    {"ReadAmongEqualStores", TwoWarps, "st.shared.u32 [%smem], 7; $$ ld.shared.u32 %r0, [%smem];",
     "bar.warp.sync -1;", "bar.sync 0;", "race: race between warps"},
    {"EqualStoreAfterAnotherValue", TwoWarps, "@%first st.shared.u32 [%smem], $$; bar.warp.sync -1; st.shared.u32 [%smem], 7;",
     "6", "7", "race: race between warps in shared memory: store and store"},
    {"EqualStoreAfterARead", TwoWarps, "@%first ld.shared.u32 %r0, [%smem]; $$ st.shared.u32 [%smem], 7;",
     "bar.warp.sync -1;", "bar.sync 0;", "race: race between warps in shared memory: load and store"},
    {"OneByte", TwoWarps, "@%first st.shared.u32 [%smem+4], 1; setp.eq.u32 %p0, %t, 32; @%p0 ld.shared.u8 %h0, [%smem+$$];",
     "7", "8", "bytes 7 to 7 of the shared memory"},
    {"ShuffleOrdersNothing", OneWarp, NEXT "st.shared.u32 [%own], %t; $$ ld.shared.u32 %r0, [%r9];",
     "shfl.sync.bfly.b32 %r1, %t, 1, 31, -1;", "bar.warp.sync -1;", "race: race between lanes of one warp"},
    {"WarpBarrierOrdersOnlyItsMask", OneWarp, NEXT "st.shared.u32 [%own], %t; and.b32 %r0, %t, $$, %r0; bar.warp.sync %r0; ld.shared.u32 %r0, [%r9];",
     "1; shl.b32 %r0, 0x55555555", "30; shl.b32 %r0, 3", "race: race between lanes of one warp"},
    {"NamedBarrierOrdersOnlyItsWarps", TwoWarps, OTHER "st.shared.u32 [%own], %t; shr.u32 %r0, %t, 5; $$ ld.shared.u32 %r0, [%r9];",
     "bar.sync %r0, 32;", "bar.sync 1, 64;", "race: race between warps"},
    {"ArriveOnlyPublishes", TwoWarps, OTHER WARP1 "st.shared.u32 [%own], %t; @%p7 bar.arrive 1, 64; @!%p7 bar.sync 1, 64; @$$ ld.shared.u32 %r0, [%r9];",
     "%p7", "!%p7", "race: race between warps"},
    {"StoreAfterArrive", TwoWarps, OTHER WARP1 "@%p7 bra give; bar.sync 1, 64; ld.shared.u32 %r0, [%r9]; exit; give: $$",
     "bar.arrive 1, 64; st.shared.u32 [%own], %t;", "st.shared.u32 [%own], %t; bar.arrive 1, 64;", "race: race between warps"},
    {"ExitedWarpOutsideTheCount", ThreeWarps, WARP1 "@%first st.shared.u32 [%smem], 1; @!%p7 exit; bar.sync 1$$; ld.shared.u32 %r0, [%smem];",
     ", 64", "", "race: race between warps"},
    {"LoopBackEdge", TwoWarps, OTHER "mov.u32 %r1, 0; again: st.shared.u32 [%own], %r1; bar.sync 0; ld.shared.u32 %r0, [%r9]; $$"
     "add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, 2; @%p0 bra again;", "", "bar.sync 0;", "race: race between warps"},
    {"GlobalBetweenWarps", TwoWarps, "st.global.u32 [%mine], %t; $$ ld.global.u32 %r0, [%out];",
     "bar.warp.sync -1;", "bar.sync 0;", "race: race between warps in global memory"},
    {"GlobalBetweenCtas", Cluster, "st.global.u32 [%mine], %t; $$ ld.global.u32 %r0, [%out];",
     "bar.sync 0;", SYNC, "race: race between CTAs in global memory"},
    {"VolatileInSharedMemory", TwoWarps, "st.$$.shared.u32 [%smem], %t;",
     "volatile", "relaxed.cta", "volatile store and volatile store"},
    {"AtomicAgainstPlain", TwoWarps, "red.global.add.u32 [%out], 1; ld$$.global.u32 %r0, [%out];",
     "", ".relaxed.gpu", "race: race between warps in global memory"},
    {"AtomicScopeTooNarrow", TwoCtas, "red.$$.global.add.u32 [%out], 1;", "cta", "gpu", "the scope of one leaves out"},
    {"AtomicsOfTwoSizes", TwoWarps, "red.global.add.u32 [%out], 1; red.global.add.$$ [%out], 1;", "u64", "u32", "differ in size"},
    {"FlagWithoutRelease", TwoCtas, HANDOFF("st.$$.gpu.global.u32 [%out], 1;", "ld.acquire.gpu.global.u32 %r0, [%out];", ""),
     "relaxed", "release", "race: race between CTAs in global memory: store and load"},
    {"FlagWithoutAcquire", TwoCtas, HANDOFF("membar.gl; red.global.add.u32 [%out], 1;", "atom.global.or.b32 %r0, [%out], 0;", "$$"),
     "", "fence.acq_rel.gpu;", "race: race between CTAs"},
    {"FenceTooNarrow", TwoCtas, HANDOFF("fence.sc.$$; st.relaxed.gpu.global.u32 [%out], 1;", "ld.acquire.gpu.global.u32 %r0, [%out];", ""),
     "cta", "sys", "race: race between CTAs"},
    {"StoreAfterFence", TwoCtas, HANDOFF("$$ st.relaxed.gpu.global.u32 [%out], 1;", "ld.acquire.gpu.global.u32 %r0, [%out];", ""),
     "membar.gl; st.global.u32 [%out+4], 8;", "st.global.u32 [%out+4], 8; membar.gl;", "race: race between CTAs"},
    {"CounterResetByAnyButTheLast", {1, 3}, "atom.global.add.u32 %r0, [%out], 1; setp.eq.u32 %p0, %r0, $$; @%p0 st.global.u32 [%out], 0;",
     "1", "2", "race: race between CTAs in global memory: store and atomic"},
    {"CtaBarrierForClusterBarrier", Cluster, PEER SYNC "st.shared.u32 [%own], %t; $$ ld.shared::cluster.u32 %r0, [%r9];" SYNC,
     "bar.sync 0;", SYNC, "race: race between CTAs in shared memory"},
    {"RelaxedArrival", Cluster, PEER "st.shared.u32 [%own], %t; $$ barrier.cluster.arrive.relaxed; barrier.cluster.wait;"
     "ld.shared::cluster.u32 %r0, [%r9];" SYNC, "", "fence.acq_rel.cluster;", "race: race between CTAs"},
    {"BetweenArriveAndWait", Cluster, PEER "$$ barrier.cluster.wait; ld.shared::cluster.u32 %r0, [%r9];" SYNC,
     "barrier.cluster.arrive; st.shared.u32 [%own], %t;", "st.shared.u32 [%own], %t; barrier.cluster.arrive;", "race: race between CTAs"},
    {"NonCoherentLoadAfterAStore", TwoWarps, "st.global.u32 [%mine], 1; bar.sync 0; ld.global$$.u32 %r0, [%mine];",
     ".nc", "", "race: race within one thread in global memory: store and non-coherent load"},
    {"StoreAfterANonCoherentLoad", TwoWarps, "$$.global.u32 %r0, [%out]; bar.sync 0; @%first st.global.u32 [%out], 1;",
     "ldu", "ld", "may only read what their kernel never writes"},
    {"SkippedElement", {32, 1, 1, "sm_100"}, "setp.eq.u32 %p0, %t, 1; @%p0 ld.global.u64 %d0, [%out+8]; @%first st.global.v4.b64 [%out], {1, $$, 3, 4};",
     "2", "_", "race: race between lanes"},
    {"RestrictedRelease", Cluster, SYNC "@%first st.global.u32 [%mine], 1; fence.release$$.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait; ld.global.u32 %r0, [%out];",
     ".sync_restrict::shared::cta", "", "race: race between CTAs in global memory"},
    {"RestrictedReleaseOfAPeersMemory", Cluster, PEER SYNC "st.shared::cluster.u32 [$$], 1; fence.release.sync_restrict::shared::cta.cluster;"
     "barrier.cluster.arrive.relaxed; barrier.cluster.wait; ld.shared.u32 %r0, [%own]; ld.shared::cluster.u32 %r0, [%r9];" SYNC,
     "%r9", "%own", "race: race between CTAs in shared memory"},
    {"MatrixLoad", OneWarp, "st.shared.u32 [%own], %t; mad.lo.u32 %r0, %t, 16, %smem; $$ ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r1}, [%r0];",
     "", "bar.warp.sync -1;", "race: race between lanes of one warp"},
};

const Twins BadAccesses[] = {
    {"PastABuffer", OneWarp, "ld.global.u32 %r0, [%out+$$];", "8192", "8188", "4 bytes at offset 8192 of buffer out, which has 8192"},
    {"BulkStorePastAVariable", OneWarp, ".shared .align 8 .b8 a[16]; mov.b64 %d0, $$; st.bulk.shared::cta [a], %d0, 0;", "24", "16", "which has 16 bytes"},
    {"BulkStoreOfAnOddSize", OneWarp, "mov.b32 %r0, $$; st.bulk.shared::cta [%smem], %r0, 0;", "12", "16", "not a multiple of 8"},
    {"BulkStoreToGlobalMemory", OneWarp, "cvt.u64.u32 %d0, %smem; cvta.shared.u64 %d0, %d0; st.bulk [$$], 8, 0;", "%out", "%d0", "outside the CTA's shared memory"},
    {"ModifiersAfterSpaces", OneWarp, "ld.global .L2::128B .u32 %r0, [%out+$$];", "8192", "8188", "4 bytes at offset 8192 of buffer out"},
    {"UsedBytePastAVariable", OneWarp, ".shared .align 8 .b8 a[6]; .pragma \"used_bytes_mask $$\"; ld.shared.v2.b32 {%r0, %r1}, [a];", "0x45", "0x25", "which has 6 bytes"},
    {"PragmaOfAnEarlierInstruction", OneWarp, ".shared .align 8 .b8 a[6]; .pragma \"used_bytes_mask 1\"; $$ ld.shared.b64 %d0, [a];", "mov.u32 %r0, 1;", "", "which has 6 bytes"},
    {"BeforeABuffer", OneWarp, "st.global.u8 [%mine+$$], 1;", "-1", "1", "1 bytes at offset -1 of buffer out"},
    {"OffsetNotSignExtended", OneWarp, "mov.u32 %r0, -4; cvt.$$ %d0, %r0; add.u64 %d0, %d0, %out; ld.u32 %r1, [%d0+4];",
     "u64.u32", "s64.s32", "bad-access: load out of bounds"},
    {"Null", OneWarp, "mov.u64 %d0, $$; ld.global.u32 %r0, [%d0];", "0", "%out", "which is near no buffer"},
    {"PastSharedMemory", OneWarp, "st.shared.u32 [%own+$$], 1;", "900", "896", "bad-access: store outside the CTA's shared memory"},
    {"BeforeSharedMemory", OneWarp, "ld.shared.u32 %r0, [%own+$$];", "-4", "4", "offset -4 of the CTA's shared memory"},
    {"Misaligned", OneWarp, "ld.global.u32 %r0, [%mine+$$];", "2", "4", "bad-access: load at a misaligned address"},
    {"MisalignedVector", OneWarp, "ld.shared.v4.u32 {%r0, %r1, %r2, %r3}, [%smem+$$];", "8", "16", "misaligned"},
    {"SharedAddressAsGeneric", OneWarp, "cvt.u64.u32 %d0, %own; $$ st.u32 [%d0], 1;", "", "cvta.shared.u64 %d0, %d0;", "cannot reach"},
    {"PastALocalArray", OneWarp, ".local .align 4 .b8 a[16]; st.local.u32 [a+$$], 1;", "16", "12", "offset 16 of the thread's stack"},
    {"IntoTheNextSharedVariable", OneWarp, ".shared .b32 a[4]; .shared .b32 b[4]; st.shared.u32 [b], 1; st.shared.u32 [a+$$], 1;",
     "16", "12", "offset 16 of variable a in the CTA's shared memory, which has 16 bytes"},
    {"BeforeDynamicSharedMemory", OneWarp, ".shared .b32 a[4]; st.shared.u32 [a], 1; st.shared.u32 [%smem+$$], 1;", "-4", "1020", "offset -4 of variable smem"},
    {"AtomicOnLocalMemory", OneWarp, ".local .b32 a; cvta.local.u64 %d0, a; red.add.u32 [$$], 1;", "%d0", "%out", "atomic at an address that the instruction cannot reach"},
    {"VectorAtomicOnSharedMemory", OneWarp, "cvta.shared.u64 %d0, smem; red.add.v2.f32 [$$], {%t, %t};", "%d0", "%out", "cannot reach"},
    {"PeerMayNotHaveStarted", Cluster, PEER "$$ st.shared::cluster.u32 [%r9], 1;" SYNC,
     "", "barrier.cluster.arrive.relaxed; barrier.cluster.wait;", "bad-access: access to the shared memory of a CTA that may not have started"},
    {"PeerMayHaveExited", Cluster, PEER SYNC "st.shared::cluster.u32 [%r9], 1; $$", "", SYNC, "a CTA that may have exited"},
    {"PeerDoesNotWait", Cluster, PEER SYNC "ld.shared::cluster.u32 %r0, [%r9]; barrier.cluster.arrive; setp.eq.u32 %p0, %cta, $$; @!%p0 barrier.cluster.wait;",
     "0", "2", "before the exit of CTA (0,0,0)"},
    {"NoSuchRank", Cluster, "mapa.shared::cluster.u32 %r9, %own, $$; st.shared::cluster.u32 [%r9], 1;", "2", "%cta", "of rank 2"},
    {"PeerThroughOwnWindow", Cluster, PEER SYNC "st.shared::$$.u32 [%r9], 1;" SYNC, "cta", "cluster", "cannot reach"},
};

const Twins BarrierErrors[] = {
    {"TwoBarriers", TwoWarps, "shr.u32 %r0, %t, $$; barrier.sync %r0;", "5", "6", "barrier-error: deadlock"},
    {"CountTooLarge", TwoWarps, "bar.sync 1, $$;", "96", "64", "barrier-error: deadlock"},
    {"CountNotWholeWarps", TwoWarps, "mov.u32 %r0, $$; bar.sync 1, %r0;", "48", "64", "not a multiple of 32"},
    {"CountsDisagree", ThreeWarps, WARP1 "selp.u32 %r0, 96, $$, %p7; bar.sync 1, %r0;", "64", "96", "disagree on a barrier's thread count"},
    {"NoSuchBarrier", OneWarp, "mov.u32 %r0, $$; bar.sync %r0;", "16", "15", "barrier 16 does not exist"},
    {"AlignedBarrierAcrossWarps", TwoWarps, WARP1 "@%p7 bra other; $$ 0; exit; other: $$ 0;",
     "bar.sync", "barrier.sync", "barrier-error: the warps of a CTA reach an aligned barrier divergently"},
    {"AlignedBarrierWithinAWarp", OneWarp, "@%first bra other; $$ 0; exit; other: $$ 0;",
     "barrier.sync.aligned", "barrier.sync", "barrier-error: the lanes of a warp reach an aligned instruction divergently"},
    {"AlignedClusterBarrier", Cluster, "@%first barrier.cluster.arrive$$; @!%first barrier.cluster.arrive$$; barrier.cluster.wait;",
     ".aligned", "", "divergently"},
    {"LaneOutsideItsMask", OneWarp, "$$ shfl.sync.idx.b32 %r0, %t, 1, 31, 0xFFFFFFFE;", "", "@!%first", "barrier-error: a member mask leaves out a lane"},
    {"MaskWaitsForALaneAtABarrier", OneWarp, "@!%first bar.warp.sync $$; barrier.sync 0;", "-1", "-2", "barrier-error: deadlock"},
    {"DifferentCollectives", OneWarp, "@%first vote.sync.$$.pred %p0, %first, -1; @!%first vote.sync.any.pred %p0, %first, -1;",
     "all", "any", "barrier-error: deadlock"},
    {"ArrivingTwice", TwoWarps, WARP1 "@!%p7 bar.arrive 1, 64; $$ @%p7 bar.sync 1, 64;", "@!%p7 bar.arrive 1, 64;", "", "arrives twice"},
    {"ArrivingTwiceAfterTheOtherWarp", TwoWarps, WARP1 "@%p7 bar.arrive 1, 64; $$ @!%p7 bar.sync 1, 64;", "@%p7 bar.arrive 1, 64;", "", "arrives twice"},
    {"ArriveWithNoCount", TwoWarps, "mov.u32 %r0, $$; barrier.arrive 1, %r0;", "0", "64", "above zero"},
    {"ReductionMeetsSync", TwoWarps, WARP1 "@%p7 barrier.red.or.pred %p0, 1, %first; @!%p7 barrier.$$;",
     "sync 1", "red.or.pred %p0, 1, %first", "bar.red meets bar.sync"},
    {"UniformBranch", TwoWarps, "setp.lt.u32 %p0, %t, $$; @%p0 bra.uni end; end:", "16", "32", "with .uni"},
    {"UniformTable", OneWarp, "and.b32 %r0, %t, $$; table: .branchtargets a, b; brx.idx.uni %r0, table; a: b:", "1", "0", "with .uni"},
    {"ClusterArrivalWaitsForItsWarp", Cluster, "@%first barrier.cluster.arrive; $$ @!%first barrier.cluster.arrive.relaxed; barrier.cluster.wait;",
     "bar.warp.sync -1;", "", "barrier-error: deadlock"},
    {"ClusterWaitWithoutArrival", Cluster, "$$ barrier.cluster.wait;", "", "barrier.cluster.arrive;", "barrier-error: deadlock"},
    {"ClusterArrivalTwice", Cluster, "barrier.cluster.arrive; $$" SYNC, "", "barrier.cluster.wait;", "arrives twice at the cluster barrier"},
    {"MatrixWithAnExitedLane", OneWarp, "$$ movmatrix.sync.aligned.m8n8.trans.b16 %r0, %t;", "@%first exit;", "", "fewer than 32 lanes"},
};

const Twins UnwrittenValues[] = {
    {"UsedByteOfAWidenedLoad", OneWarp, "st.shared.u8 [%own+$$], 1; .pragma \"used_bytes_mask 0x4\"; ld.shared.u32 %r0, [%own]; st.global.u32 [%mine], %r0;",
     "1", "2", "uninitialized"},
    {"PastABulkStore", OneWarp, "@%first st.bulk.shared::cta [%smem], $$, 0; bar.sync 0; ld.shared.u32 %r0, [%own]; setp.ne.u32 %p0, %r0, 0; @%p0 trap;",
     "120", "128", "uninitialized"},
    {"SharedToOutput", OneWarp, "$$ ld.shared.u32 %r0, [%own]; st.global.u32 [%mine], %r0;",
     "", "st.shared.u32 [%own], 1;", "uninitialized: a value from unwritten memory reaches an output"},
    {"RegisterToOutput", OneWarp, "$$ mov.u32 %r3, 1; st.global.u32 [%mine], %r3;", "@%first", "", "it comes from %r3"},
    {"LocalToOutput", OneWarp, ".local .align 4 .b8 a[8]; st.local.$$ [a], 1; ld.local.u32 %r0, [a]; st.global.u32 [%mine], %r0;",
     "u16", "u32", "it comes from a,"},
    {"ToAnAddress", OneWarp, "and.b32 %r0, %r1, $$; add.u32 %r0, %r0, %own; ld.shared.u32 %r2, [%r0];", "4", "0", "reaches an address"},
    {"ToABranch", OneWarp, "or.b32 %r0, %r1, $$; setp.eq.u32 %p0, %r0, 0; @%p0 bra end; end:", "0", "1", "reaches a branch"},
    {"ToTheGuardOfAStore", OneWarp, "@%p0 $$;", "st.shared.u32 [%own], 1", "mov.u32 %r0, 1", "reaches a branch"},
    {"FromAnAbsentLane", {20}, "shfl.sync.down.b32 %r0, %t, 4, $$, -1; st.global.u32 [%mine], %r0;", "31", "19", "read lane 20, that took no part"},
    {"FromAnExitedLane", OneWarp, "@%first exit; shfl.sync.idx.b32 %r0, %t, $$, 31, -1; st.global.u32 [%mine], %r0;", "0", "1", "absent lane"},
    {"ChosenBySelect", OneWarp, "setp.lt.u32 %p0, %t, $$; selp.u32 %r0, %t, %r1, %p0; st.global.u32 [%mine], %r0;", "31", "32", "4 bytes of buffer out"},
    {"PackedBesideGoodData", OneWarp, "mov.b16 %h0, 1; mov.b32 %r0, {%h0, %h1}; shfl.sync.bfly.b32 %r0, %r0, 1, 31, -1; add.f16x2 %r0, %r0, %r0;"
     "prmt.b32 %r0, %r0, %r2, $$; st.global.u32 [%mine], %r0;", "0x1012", "0x1010", "32 bytes of buffer out"},
    {"OneBitThroughMemory", OneWarp, "bfi.b32 %r0, %r1, %t, 9, 1; st.shared.u32 [%own], %r0; ld.shared.s8 %r0, [%own+1]; and.b32 %r0, %r0, $$;"
     "st.global.u32 [%mine], %r0;", "2", "-3", "it comes from %r1"},
    {"AboveASum", OneWarp, "shl.b32 %r0, %r1, 16; mad.lo.u32 %r0, %r0, 3, %t; st.global.$$ [%mine], %r0;", "u32", "u16", "uninitialized"},
    {"InTheUnusedHalfOfADotProduct", OneWarp, "bfi.b32 %r0, %r1, %t, 16, 16; dp2a.$$.u32.u32 %r0, 320, %r0, 0; st.global.u32 [%mine], %r0;", "hi", "lo", "it comes from %r1"},
    {"TimesZeroInADotProduct", OneWarp, "bfi.b32 %r0, %r1, %t, 24, 8; dp4a.s32.s32 %r0, %r0, $$, 0; st.global.u32 [%mine], %r0;", "0x1030201", "0x30201", "it comes from %r1"},
    {"AboveAFactorOf24Bits", OneWarp, "bfi.b32 %r0, %r1, %t, $$, 8; mul24.lo.u32 %r0, %r0, 3; st.global.u32 [%mine], %r0;", "23", "24", "it comes from %r1"},
    {"IntoAReduction", OneWarp, "$$ mov.u32 %r0, %t; redux.sync.max.u32 %r1, %r0, -1; st.global.u32 [%mine], %r1;", "@!%first", "", "128 bytes"},
    {"IntoAnAtomic", OneWarp, "$$ atom.shared.add.u32 %r0, [%own], 1; st.global.u32 [%mine], %r0;", "", "st.shared.u32 [%own], 0;", "unwritten memory"},
    {"LeftInAnOutput", OneWarp, "st.global.u32 [%mine], %r0; $$", "", "st.global.u32 [%mine], 0;", "it was stored by thread (0,0,0)"},
    {"LeftByAnEarlierCta", TwoCtas, "setp.lt.u32 %p0, %cta, $$; @%p0 st.shared.u32 [%own], 1; ld.shared.u32 %r0, [%own]; st.global.u32 [%mine], %r0;",
     "1", "2", "of CTA (1,0,0)"},
};

const Twins Others[] = {
    {"EndlessLoop", OneWarp, "mov.u32 %r0, 1; again: add.u32 %r0, %r0, $$; setp.ne.u32 %p0, %r0, 100; @%p0 bra again;", "2", "1", "timeout: still running"},
    {"WaitingForAFlagThatNeverRises", TwoCtas, HANDOFF("st.release.gpu.global.u32 [%out], $$;", "ld.acquire.gpu.global.u32 %r0, [%out];", ""),
     "0", "1", "barrier-error: deadlock"},
    {"Trap", OneWarp, "setp.eq.u32 %p0, %t, $$; @%p0 trap;", "31", "32", "device-fault"},
    {"UnknownInstruction", OneWarp, "setp.eq.u32 %p0, %t, $$;\n@%p0 vadd.u32.u32.u32 %r0, %t, %t;", "31", "32", "unsupported: line 21: `vadd.u32.u32.u32`"},
    {"MoreWarpsThanTheBarrierCounts", {128}, "shr.u32 %r0, %t, $$; bar.sync %r0, 64;", "7", "6", "unsupported: which warps meet"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Race, Hazard, all(Races, Verdict::Race), nameOf);
INSTANTIATE_TEST_SUITE_P(BadAccess, Hazard, all(BadAccesses, Verdict::BadAccess), nameOf);
INSTANTIATE_TEST_SUITE_P(BarrierError, Hazard, all(BarrierErrors, Verdict::BarrierError), nameOf);
INSTANTIATE_TEST_SUITE_P(Uninitialized, Hazard, all(UnwrittenValues, Verdict::Uninitialized),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(Other, Hazard, all(Others, Verdict::Pass), nameOf);

} // namespace
} // namespace lanesmith::test
