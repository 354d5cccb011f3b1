// The hazards of asynchronous work. Each comment names the section of the PTX ISA 9.1 with the
// rule.

#include "tests/device/simulator/AsynchronousCode.h"
#include "tests/device/simulator/Twins.h"

namespace lanesmith::test {
namespace {

constexpr Shape OneThread{1}, OneWarp{32}, TwoWarps{64}, Warpgroup{128}, Cluster{1, 2, 2};
constexpr Shape Blackwell{32, 1, 1, "sm_100a"}, TwoWarpgroups{256, 1, 1, "sm_100a"};

#define COPY "cp.async.ca.shared.global [%own], [%mine], 4;"
#define READ "ld.shared.u32 %r0, [%smem];"
#define STORE                                                                                      \
  "cp.async.bulk.global.shared::cta.bulk_group [%out], [%smem], 16; cp.async.bulk.commit_group;"
#define SYNC "barrier.cluster.arrive; barrier.cluster.wait;"
#define PRODUCT                                                                                    \
  "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r0, %r1, %r2, %r3}, {%r4, %r5, %r6, %r7}, " \
  "%d0, 0, 1, 1, 0;"
#define OPERANDS FILL DESCRIBE "mov.b32 %r4, 0; mov.b32 %r5, 0; mov.b32 %r6, 0; mov.b32 %r7, 0;"
#define COMMIT "wgmma.commit_group.sync.aligned;"
#define FENCE "wgmma.fence.sync.aligned;"
#define DRAIN "wgmma.wait_group.sync.aligned 0;"
#define TENSOR_LOAD "tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r0}, [%r15];"
#define TENSOR_STORE "tcgen05.st.sync.aligned.32x32b.x1.b32 [%r15], {%t};"
#define WAIT_LOAD "tcgen05.wait::ld.sync.aligned;"
#define WAIT_STORE "tcgen05.wait::st.sync.aligned;"
// `%r14` is the address of the warp's own lanes.
#define ALLOCATE_IN_FIRST_WARP                                                                     \
  "setp.lt.u32 %p0, %t, 32; @%p0 " ALLOCATE                                                        \
  "and.b32 %r14, %t, 96; shl.b32 %r14, %r14, 16; add.u32 %r14, %r14, %r15;"
#define FREE_IN_FIRST_WARP WAIT_STORE "bar.sync 0; @%p0 " FREE
// M is 64, N is 8, and D is f32.
#define TENSOR_PRODUCT "@%first tcgen05.mma.cta_group::1.kind::f16 [%r15], %d0, %d0, 0x4020010, 0;"
#define TENSOR_COMMIT                                                                              \
  "@%first tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 " BARRIER ";"
#define HALF_LOAD "tcgen05.ld.sync.aligned.16x64b.x1.b32 {%r0}, [%r15];" WAIT_LOAD

// clang-format off
const Twins Copies[] = {
    // 9.7.9.25.3.1 and 9.7.9.25.3.3.
    {"ReadBeforeItsWait", OneThread, COPY "$$" READ, "", "cp.async.wait_all;", "race: race within one thread in shared memory: cp.async and load"},
    {"BarrierCompletesNothing", OneThread, COPY "$$ bar.sync 0;" READ, "", "cp.async.wait_all;", "race: race within one thread"},
    {"WaitLeavesTheLatestGroups", OneThread, COPY "cp.async.commit_group; cp.async.commit_group; cp.async.wait_group $$;" READ, "2", "1", "race: race within one thread"},
    {"WaitCoversOnlyCommittedCopies", OneThread, COPY "$$ cp.async.wait_group 0;" READ, "", "cp.async.commit_group;", "race: race within one thread"},
    {"WaitCoversOnlyItsOwnWarp", TwoWarps, COPY "$$" READ, "bar.sync 0; cp.async.wait_all;", "cp.async.wait_all; bar.sync 0;", "race: race between warps"},
    {"SourceOverwrittenInFlight", OneThread, COPY "$$ st.global.u32 [%mine], 1;", "", "cp.async.wait_all;", "race: race within one thread in global memory: cp.async and store"},
    {"NothingIsReadOfAnIgnoredSource", OneThread, "cp.async.cg.shared.global [%smem], [%out+8192], 16, $$; cp.async.wait_all;", "1", "0", "bad-access: cp.async out of bounds"},
    // 9.7.13.15.15.
    {"ArrivalAfterCopies", OneThread, INIT(1) COPY "$$" WAIT(0) READ, ARRIVE, "cp.async.mbarrier.arrive.noinc.shared.b64 " BARRIER ";", "race: race within one thread"},
    // 9.7.9.25.4.1.
    {"BulkLoadBeforeItsPhase", OneThread, INIT(1) EXPECT(16) LOAD(16) "$$", READ WAIT(0), WAIT(0) READ, "race: race within one thread in shared memory: bulk load and load"},
    {"ExitDuringABulkLoad", OneThread, INIT(1) EXPECT(16) LOAD(16) "$$", "", WAIT(0), "bad-access: a CTA exits while a copy may still write"},
    {"MisalignedBulkLoad", OneThread, INIT(1) EXPECT(16) "add.u64 %out, %out, $$;" LOAD(16) WAIT(0), "8", "16", "bad-access: bulk load at an address that is not a multiple of 16"},
    {"SourceOfABulkStore", OneThread, FILL STORE "$$ st.shared.u32 [%smem], 1; cp.async.bulk.wait_group 0;", "", "cp.async.bulk.wait_group.read 0;", "race: race within one thread in shared memory: bulk store and store"},
    {"WaitForReadsCoversNoWrites", OneThread, FILL STORE "cp.async.bulk.wait_group$$ 0; ld.global.u32 %r0, [%out];", ".read", "", "race: race within one thread in global memory: bulk store and load"},
    {"ExitDuringABulkStore", OneThread, FILL STORE "$$", "", "cp.async.bulk.wait_group.read 0;", "bad-access: a CTA exits while a bulk store may still read"},
    {"BulkStoreOfUnwrittenBytes", OneThread, "$$" STORE "cp.async.bulk.wait_group 0;", "", FILL, "uninitialized: "},
    {"MulticastBeforeThePeersInit", Cluster, INIT(1) EXPECT(16) "$$ setp.eq.u32 %p0, %cta, 1; @%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%smem], [%out], 16, " BARRIER ", 3;" WAIT(0) SYNC,
     "", SYNC, "bad-access: "},
    // 9.7.9.25.2.
    {"MissingProxyFence", OneThread, "st.shared.v4.u32 [%smem], {1, 2, 3, 4}; $$" STORE "cp.async.bulk.wait_group 0;", "fence.acq_rel.gpu;", "fence.proxy.async;", "race: race between proxies in shared memory: store and bulk store"},
    {"ProxyFenceOfAnotherSpace", OneThread, "st.shared.v4.u32 [%smem], {1, 2, 3, 4}; fence.proxy.async.$$;" STORE "cp.async.bulk.wait_group 0;", "global", "shared::cta", "race: race between proxies"},
    {"ProxyFenceBeforeTheStore", TwoWarps, "setp.eq.u32 %p0, %t, 32; @%first fence.proxy.async; @%p0 st.shared.v4.u32 [%smem], {1, 2, 3, 4}; bar.sync 0; @!%first exit; $$" STORE "cp.async.bulk.wait_group 0;",
     "", "fence.proxy.async;", "race: race between proxies"},
    // 9.7.9.12.
    {"RemoteStoreBeforeItsPhase", Cluster, INIT(1) EXPECT(4) SYNC "xor.b32 %r8, %cta, 1; mapa.shared::cluster.u32 %r9, %smem, %r8;"
     "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%r9], %cta, [%r9+1016]; $$" SYNC, READ WAIT(0), WAIT(0) READ, "race: race between CTAs in shared memory"},
};

const Twins Mbarriers[] = {
    // 9.7.13.15.3, 9.7.13.15.9 and 9.7.13.15.10.
    {"NotInitialized", OneThread, "$$" ARRIVE, "", INIT(1), "barrier-error: an mbarrier is used that is not valid"},
    {"Overwritten", OneThread, INIT(1) "st.shared.u32 [%smem+$$], 0;" ARRIVE, "1016", "1012", "barrier-error: an mbarrier is used that is not valid"},
    {"UsedWhileItIsInitialized", TwoWarps, "@%first mbarrier.init.shared.b64 " BARRIER ", 64; $$" ARRIVE, "", "bar.sync 0;", "race: race between warps in shared memory: mbarrier.init or inval and use"},
    {"InvalidatedUnderAWaiter", TwoWarps, INIT(64) ARRIVE WAIT(0) "$$ @%first mbarrier.inval.shared.b64 " BARRIER ";", "", "bar.sync 0;", "barrier-error: an mbarrier is used that is not valid"},
    // 9.7.13.15.6.
    {"TooFewArrivals", OneWarp, INIT($$) ARRIVE WAIT(0), "33", "32", "barrier-error: deadlock"},
    {"TooManyArrivals", OneThread, INIT(2) "mbarrier.arrive.shared.b64 _, " BARRIER ", $$;", "3", "2", "barrier-error: an mbarrier gets more arrivals"},
    {"ExpectsTooManyBytes", OneThread, INIT(1) EXPECT($$) LOAD(16) WAIT(0), "32", "16", "barrier-error: deadlock"},
    {"ExpectsTooFewBytes", OneThread, INIT(1) EXPECT($$) LOAD(16) "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%smem+16], [%out], 16, " BARRIER ";" WAIT(0), "16", "32", "barrier-error: an mbarrier is given another number of bytes"},
    // 9.7.13.15.13 and 9.7.13.15.16.
    {"WrongParity", OneThread, INIT(1) EXPECT(16) LOAD(16) WAIT(0) EXPECT(16) LOAD(16) WAIT($$) READ, "0", "1", "barrier-error: deadlock"},
    {"RelaxedArrival", TwoWarps, INIT(64) "st.shared.u32 [%own], %t; mbarrier.arrive.$$.cta.shared.b64 _, " BARRIER ";" WAIT(0) READ, "relaxed", "release", "race: race between warps"},
    {"PhaseThatAWaiterMayMiss", TwoWarps, INIT(1) "@%first " ARRIVE WAIT(0) "$$ @%first " ARRIVE, "", "bar.sync 0;", "barrier-error: "},
};

const Twins Wgmma[] = {
    // 9.7.15.5.2, 9.7.15.7.1 and 9.7.15.7.3.
    {"ResultBeforeItsWait", Warpgroup, OPERANDS FENCE PRODUCT COMMIT "$$ st.global.u32 [%mine], %r0;" DRAIN, "wgmma.wait_group.sync.aligned 1;", DRAIN, "race: race with a wgmma in flight: its result is read"},
    {"WaitWithNoCommit", Warpgroup, OPERANDS FENCE PRODUCT "$$" DRAIN "st.global.u32 [%mine], %r0;", "", COMMIT, "race: race with a wgmma in flight: its result is read"},
    {"ResultThatWasMoved", Warpgroup, OPERANDS FENCE PRODUCT COMMIT "mov.b32 %r8, %r0; $$ st.global.u32 [%mine], %r8;" DRAIN, "", DRAIN, "race: race with a wgmma in flight: its result is read"},
    {"RegisterOverwrittenInFlight", Warpgroup, OPERANDS FENCE PRODUCT COMMIT "$$ add.u32 %r4, %t, 1;" DRAIN, "", DRAIN, "race: race with a wgmma in flight: its operand is overwritten"},
    {"MatrixOverwrittenInFlight", Warpgroup, OPERANDS FENCE PRODUCT COMMIT "$$ st.shared.u32 [%own], 1;" DRAIN, "bar.sync 0;", DRAIN "bar.sync 0;", "race: race between warps in shared memory: wgmma and store"},
    {"MissingFence", Warpgroup, OPERANDS "$$" PRODUCT COMMIT DRAIN, "", FENCE, "race: a wgmma takes registers with no wgmma.fence"},
    {"NotAWarpgroup", {96}, OPERANDS FENCE "$$" COMMIT DRAIN, PRODUCT, "", "barrier-error: a wgmma runs in a warpgroup that has fewer than four warps"},
    // 9.7.15.4.
    {"MissingProxyFence", Warpgroup, OPERANDS "st.shared.u32 [%own], 1; $$ bar.sync 0;" FENCE PRODUCT COMMIT DRAIN, "", "fence.proxy.async;", "race: race between proxies in shared memory: store and wgmma"},
    // 9.7.15.5.1.2.2.
    {"MisalignedDescriptor", Warpgroup, OPERANDS "add.u64 %d0, %d0, 0xC000000000000000; add.u64 %d0, %d0, $$;" FENCE PRODUCT COMMIT DRAIN, "1", "0", "bad-access: wgmma with a misaligned descriptor"},
};

const Twins Tcgen05[] = {
    // 9.7.16.1.2 and 9.7.16.7.1.
    {"LeftAllocated", Blackwell, ALLOCATE "$$", "", FREE, "bad-access: a CTA exits with tensor memory still allocated"},
    {"UsedAfterItIsFreed", Blackwell, ALLOCATE "$$", FREE TENSOR_STORE WAIT_STORE, TENSOR_STORE WAIT_STORE FREE, "bad-access: tcgen05.st in tensor memory that is not allocated"},
    {"AllocatedWithNoPermit", Blackwell, "$$" ALLOCATE FREE, "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;", "", "bad-access: tensor memory is allocated after"},
    {"NeverWritten", Blackwell, ALLOCATE "$$" TENSOR_LOAD WAIT_LOAD "st.global.u32 [%mine], %r0;" FREE, "", TENSOR_STORE WAIT_STORE, "uninitialized: "},
    // 9.7.16.8.1.
    {"LanesOfAnotherWarp", Blackwell, ALLOCATE "tcgen05.st.sync.aligned.32x32b.x1.b32 [%r15+$$], {%t};" WAIT_STORE FREE, "0x200000", "1", "bad-access: a warp accesses tensor memory from lane 32"},
    // Warps 1 and 5 have the same lanes, and may hold copies of an element.
    {"CopiesStoredByTwoWarps", TwoWarpgroups, ALLOCATE_IN_FIRST_WARP "and.b32 %r0, %t, $$; tcgen05.st.sync.aligned.32x32b.x1.b32 [%r14], {%r0};" FREE_IN_FIRST_WARP, "255", "127", "race: race between warps in tensor memory: tcgen05.st and tcgen05.st"},
    {"CopiesStoredInHalves", TwoWarpgroups, ALLOCATE_IN_FIRST_WARP "and.b32 %r0, %t, $$; tcgen05.st.sync.aligned.16x32bx2.x1.b32 [%r14], 0, {%r0};" FREE_IN_FIRST_WARP, "143", "15", "race: race between warps in tensor memory: tcgen05.st and tcgen05.st"},
    // 9.7.16.6.2.1.2.
    {"LoadBeforeTheStoresWait", Blackwell, ALLOCATE TENSOR_STORE "$$" TENSOR_LOAD WAIT_LOAD WAIT_STORE FREE, WAIT_LOAD, WAIT_STORE, "race: race within one thread in tensor memory: tcgen05.st and tcgen05.ld"},
    {"ProductBeforeTheLoadsWait", Blackwell, FILL DESCRIBE INIT(1) ALLOCATE TENSOR_LOAD "$$" TENSOR_PRODUCT TENSOR_COMMIT WAIT(0) WAIT_LOAD FREE, "", WAIT_LOAD, "race: "},
    // 9.7.16.6.2 and 9.7.16.6.2.1.1.
    {"ResultBeforeItsPhase", Blackwell, FILL DESCRIBE INIT(1) ALLOCATE TENSOR_PRODUCT TENSOR_PRODUCT TENSOR_COMMIT "$$" FREE, HALF_LOAD WAIT(0), WAIT(0) HALF_LOAD, "race: race within one thread in tensor memory: tcgen05.mma and tcgen05.ld"},
    {"CommitCoversOnlyEarlierProducts", Blackwell, FILL DESCRIBE INIT(1) ALLOCATE "$$" WAIT(0) HALF_LOAD FREE, TENSOR_COMMIT TENSOR_PRODUCT, TENSOR_PRODUCT TENSOR_COMMIT, "race: "},
    // 9.7.16.6.5.
    {"MatrixOverwrittenInFlight", Blackwell, FILL DESCRIBE INIT(1) ALLOCATE TENSOR_PRODUCT TENSOR_COMMIT "$$ st.shared.u32 [%own], 1;" WAIT(0) FREE, "", WAIT(0), "race: race between lanes of one warp in shared memory: tcgen05.mma and store"},
};

/// Compilers emit each of the broken ones.
const Twins Liberties[] = {
    // 9.7.9.25.2.
    {"LoadThenBulkLoad", OneThread, FILL INIT(1) READ "$$" EXPECT(16) LOAD(16) WAIT(0), "", "fence.proxy.async;", "race between proxies"},
    {"CopyThenBulkStore", OneThread, "cp.async.cg.shared.global [%smem], [%out+16], 16; cp.async.wait_all; $$" STORE "cp.async.bulk.wait_group 0;", "", "fence.proxy.async;", "race between proxies"},
    // 9.7.9.25.4.1.
    {"ExitAfterTheSourceIsRead", OneThread, FILL STORE "cp.async.bulk.wait_group$$ 0;", ".read", "", "exits before a bulk store has written"},
    // 9.7.13.15.9.
    {"InitializedTwice", OneThread, INIT(1) "$$" INIT(1), "", "mbarrier.inval.shared.b64 " BARRIER ";", "initialized again"},
    // 9.7.13.3 and 9.7.13.4.
    {"RelaxedArrivalAfterAnInitFence", {64, 2, 2}, "st.shared.u32 [%own], %t; @%first fence.mbarrier_init.release.cluster; barrier.cluster.arrive$$; barrier.cluster.wait; ld.shared.u32 %r0, [%smem+4];", ".relaxed", "", "race between warps"},
    // 9.7.15.5.2.
    {"SumOfAProductThatIsNotCommitted", Warpgroup, OPERANDS FENCE PRODUCT "$$ add.f32 %r8, %r0, %r1;" COMMIT DRAIN, "", COMMIT DRAIN, "its result is read"},
    // 9.7.16.12.1.
    {"InvalidatedBeforeACommitArrives", Blackwell, INIT(1) TENSOR_COMMIT "$$ bar.sync 0; @%first mbarrier.inval.shared.b64 " BARRIER ";", "", WAIT(0), "race: race within one thread in shared memory: use of an mbarrier"},
    // 9.7.16.6.3.
    {"NoFenceAfterABarrier", Blackwell, ALLOCATE "$$" TENSOR_STORE WAIT_STORE FREE, "", "tcgen05.fence::after_thread_sync;", "tcgen05.fence::after_thread_sync is missing"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Copy, Hazard, all(Copies), nameOf);
INSTANTIATE_TEST_SUITE_P(Mbarrier, Hazard, all(Mbarriers), nameOf);
INSTANTIATE_TEST_SUITE_P(Wgmma, Hazard, all(Wgmma), nameOf);
INSTANTIATE_TEST_SUITE_P(Tcgen05, Hazard, all(Tcgen05), nameOf);

TEST(Pedantic, ReportsWhatIsOtherwiseAccepted) {
  for (const Twins &T : Liberties) {
    SCOPED_TRACE(T.Name);
    const Launch Broken = kernel(substitute(T.Body, "$$", T.Broken), T.Size);
    EXPECT_EQ(report(simulate(Broken)), "");
    EXPECT_THAT(report(simulate(Broken, {.Pedantic = true})), testing::HasSubstr(T.Report));
    EXPECT_EQ(
        report(simulate(kernel(substitute(T.Body, "$$", T.Repaired), T.Size), {.Pedantic = true})),
        "");
  }
}

TEST(Asynchronous, AReportNamesWhatIsMissing) {
  auto Of = [](const char *Body) { return report(simulate(kernel(Body, OneThread))); };
  EXPECT_THAT(Of(COPY READ), testing::HasSubstr("a cp.async.wait_group that covers it is missing"));
  EXPECT_THAT(Of(INIT(1) EXPECT(48) LOAD(16) WAIT(0)),
              testing::HasSubstr("lacks 0 arrivals, and has got 32 bytes fewer"));
}

// 9.7.13.17 and 9.7.13.18.
TEST(Asynchronous, EachClusterRunsOrIsCancelledOnce) {
  const Launch L = kernel(INIT(1) R"(
    .reg .b32 parity;
    .reg .b128 %response;
    mov.u32 %r1, %cta; mov.u32 parity, 0;
  next:
    mad.wide.u32 %d1, %r1, 4, %out; ld.global.u32 %r3, [%d1];
    add.u32 %r3, %r3, %cta; add.u32 %r3, %r3, 1; st.global.u32 [%d1], %r3;
    )" EXPECT(16) R"(
    clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%smem], )" BARRIER
                  ";" WAIT(parity) R"(
    xor.b32 parity, parity, 1;
    ld.shared.v2.b64 {%d2, %d3}, [%smem]; mov.b128 %response, {%d2, %d3};
    clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 %p0, %response;
    @%p0 clusterlaunchcontrol.query_cancel.get_first_ctaid::x.b32.b128 %r1, %response;
    @%p0 bra next;)",
                          {1, 3, 1, "sm_100a"});
  llvm::Expected<Outcome> Result = Simulator().run(L);
  ASSERT_TRUE(Result && Result->Buffers);
  EXPECT_EQ(report(*Result), "");
  for (size_t Cta = 0; Cta < 4; ++Cta)
    EXPECT_EQ(Result->Buffers->front()[4 * Cta], Cta < 3);
}

} // namespace
} // namespace lanesmith::test
