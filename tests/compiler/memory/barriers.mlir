// RUN: lanesmith-opt "%s" --lane-lower-accesses --lane-allocate --lane-insert-barriers \
// RUN:   | FileCheck "%s" --implicit-check-not=simt.barrier
// RUN: lanesmith check --on sim "%s"

!own = tensor<64xi32, #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>>
!lanes = tensor<64xi32, #lane.layout<lane = [[2], [1], [4], [8], [16]], warp = [[32]]>>
!warps = tensor<64xi32, #lane.layout<lane = [[32], [2], [4], [8], [16]], warp = [[1]]>>
!b = !lane.buffer<64xi32>
lane.program version 1 sm_90 warps 2 ctas 1 arena 1024 {
  // A barrier is as wide as the threads that meet, and a narrow one leaves the rest pending.
  // CHECK-LABEL: @narrowest
  // CHECK:      simt.scatter
  // CHECK-NEXT: simt.gather
  // CHECK:      simt.barrier warp
  // CHECK-NEXT: simt.gather
  // CHECK:      simt.barrier cta
  // CHECK-NEXT: simt.gather
  func.func @narrowest() {
    %x = lane.load bits seed 1 : !own
    %b = lane.alloc : !b
    lane.write %x to %b : !own to !b
    %0 = lane.read %b : !b to !own
    %1 = lane.read %b : !b to !lanes
    %2 = lane.read %b : !b to !warps
    %3 = lane.read %b : !b to !warps
    return
  }
  // CHECK-LABEL: @slices_by_bytes
  // CHECK:      simt.scatter
  // CHECK-NEXT: simt.scatter
  // CHECK-NEXT: simt.barrier cta
  // CHECK-NEXT: simt.gather
  func.func @slices_by_bytes() {
    %x = lane.load bits seed 1 : !own
    %low = lane.slice at 0 : !b
    %high = lane.slice at 256 : !b
    %across = lane.slice at 128 : !b
    lane.write %x to %low : !own to !b
    lane.write %x to %high : !own to !b
    %0 = lane.read %across : !b to !own
    return
  }
  // Only the second store meets the pending read.
  // CHECK-LABEL: @run_of_stores
  // CHECK:      simt.barrier cta
  // CHECK-NEXT: simt.gather
  // CHECK:      simt.barrier cta
  // CHECK-NEXT: simt.scatter
  // CHECK-NEXT: simt.scatter
  func.func @run_of_stores() {
    %x = lane.load bits seed 1 : !own
    %low = lane.slice at 0 : !b
    %high = lane.slice at 256 : !b
    lane.write %x to %high : !own to !b
    %0 = lane.read %high : !b to !warps
    lane.write %x to %low : !own to !b
    lane.write %x to %high : !own to !b
    return
  }
  // CHECK-LABEL: @back_edge
  // CHECK:      scf.for
  // CHECK:      simt.barrier cta
  // CHECK-NEXT: simt.scatter
  // CHECK-NEXT: simt.barrier cta
  // CHECK-NEXT: simt.gather
  func.func @back_edge() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %b = lane.alloc : !b
    scf.for %i = %c0 to %c2 step %c1 : i32 {
      %x = lane.load bits seed 1 : !own
      lane.write %x to %b : !own to !b
      %0 = lane.read %b : !b to !warps
    }
    return
  }
  // The barrier in the branch may not run.
  // CHECK-LABEL: @branch
  // CHECK:      scf.if
  // CHECK-NEXT: simt.barrier cta
  // CHECK:      }
  // CHECK-NEXT: simt.barrier cta
  // CHECK-NEXT: simt.gather
  func.func @branch() {
    %x = lane.load bits seed 1 : !own
    %flag = lane.load range(0, 0) seed 1 : tensor<i1>
    %taken = lane.scalar %flag : tensor<i1>
    %b = lane.alloc : !b
    lane.write %x to %b : !own to !b
    scf.if %taken {
      %0 = lane.read %b : !b to !warps
    }
    %1 = lane.read %b : !b to !warps
    return
  }
  // CHECK-LABEL: @transposes
  // CHECK: simt.barrier cta
  func.func private @transposes() {
    %x = lane.load bits seed 1 : !own
    %b = lane.alloc : !b
    lane.write %x to %b : !own to !b
    %0 = lane.read %b : !b to !warps
    return
  }
  // CHECK-LABEL: @forwards
  func.func private @forwards() {
    call @transposes() : () -> ()
    return
  }
  // The first write of a callee two levels down meets the read that the last call left pending.
  // CHECK-LABEL: @callee_entry
  // CHECK-NEXT: call @transposes
  // CHECK-NEXT: simt.barrier cta
  // CHECK-NEXT: call @forwards
  func.func @callee_entry() {
    call @transposes() : () -> ()
    call @forwards() : () -> ()
    return
  }
  // CHECK-LABEL: @callee_has_barrier
  // CHECK:      call @transposes
  // CHECK-NEXT: simt.gather
  func.func @callee_has_barrier() {
    %x = lane.load bits seed 1 : !own
    %b = lane.alloc : !b
    lane.write %x to %b : !own to !b
    call @transposes() : () -> ()
    %0 = lane.read %b : !b to !warps
    return
  }
  // CHECK-LABEL: @reads
  func.func private @reads(%b: !b) {
    %0 = lane.read %b : !b to !lanes
    return
  }
  // CHECK-LABEL: @buffer_argument
  // CHECK:      simt.scatter
  // CHECK-NEXT: simt.barrier warp
  // CHECK-NEXT: call @reads
  func.func @buffer_argument() {
    %x = lane.load bits seed 1 : !own
    %b = lane.alloc : !b
    lane.write %x to %b : !own to !b
    call @reads(%b) : (!b) -> ()
    return
  }
}
