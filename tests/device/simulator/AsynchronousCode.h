// Pieces of PTX for the body of `kernel`. They keep the last 16 bytes of shared memory.

#pragma once

// clang-format off
#define BARRIER "[%smem+1016]"
#define INIT(Count) "@%first mbarrier.init.shared.b64 " BARRIER ", " #Count "; bar.sync 0;"
#define ARRIVE "mbarrier.arrive.shared.b64 _, " BARRIER ";"
#define EXPECT(Size) "@%first mbarrier.arrive.expect_tx.shared.b64 _, " BARRIER ", " #Size ";"
#define WAIT(Parity) "{ poll: mbarrier.try_wait.parity.shared.b64 %p6, " BARRIER ", " #Parity "; @!%p6 bra poll; }"
#define LOAD(Size) "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%smem], [%out], " #Size ", " BARRIER ";"
/// Zeros in the first 512 bytes, for any proxy.
#define FILL "{ mov.u32 %r14, 0; fill: add.u32 %r13, %r14, %smem; @%first st.shared.v4.u32 [%r13], {0, 0, 0, 0};" \
             "add.u32 %r14, %r14, 16; setp.lt.u32 %p6, %r14, 512; @%p6 bra fill; } fence.proxy.async; bar.sync 0;"
/// %d0 describes a matrix at the start, with no swizzle, whose second half of the depth is 128 bytes on.
#define DESCRIBE "shr.u32 %r14, %smem, 4; cvt.u64.u32 %d0, %r14; or.b64 %d0, %d0, 0x80000;"
/// %r15 is the address of 32 columns of tensor memory.
#define ALLOCATE "tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%smem+1008], 32; bar.sync 0; ld.shared.u32 %r15, [%smem+1008];"
#define FREE "tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r15, 32;"
// clang-format on
