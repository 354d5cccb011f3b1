// RUN: lanesmith-opt "%s" --lane-lower-convert --lane-lower-accesses --lane-allocate \
// RUN:   --lane-insert-barriers | FileCheck "%s" --implicit-check-not=simt.barrier
// RUN: lanesmith check --on sim "%s"

#own = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]], block = [[64]]>
#warps = #lane.layout<lane = [[32], [2], [4], [8], [16]], warp = [[1]], block = [[64]]>
#blocks = #lane.layout<lane = [[64], [2], [4], [8], [16]], warp = [[32]], block = [[1]]>
!own = tensor<128xi32, #own>
lane.program version 1 sm_90 warps 2 ctas 2 {
  // CHECK-LABEL: @stays_in_the_cta
  // CHECK: simt.barrier cta
  func.func @stays_in_the_cta() {
    %x = lane.load bits seed 1 : !own
    %y = lane.convert %x : !own to #warps
    lane.store %y : tensor<128xi32, #warps>
    return
  }
  // CHECK-LABEL: @crosses
  // CHECK:      simt.scatter
  // CHECK-NEXT: simt.barrier cluster
  // CHECK-NEXT: simt.gather
  func.func private @crosses() {
    %x = lane.load bits seed 1 : !own
    %y = lane.convert %x : !own to #blocks
    lane.store %y : tensor<128xi32, #blocks>
    return
  }
  // The callee's remote load is still pending, at a second call and at the exit.
  // CHECK-LABEL: @through_calls
  // CHECK-NEXT: call @crosses
  // CHECK-NEXT: simt.barrier cluster
  // CHECK-NEXT: call @crosses
  // CHECK-NEXT: simt.barrier cluster
  // CHECK-NEXT: return
  func.func @through_calls() {
    call @crosses() : () -> ()
    call @crosses() : () -> ()
    return
  }
  // A declared buffer lies in the first CTA, which must have started and must not exit.
  // CHECK-LABEL: @start_and_exit
  // CHECK:      simt.barrier cluster
  // CHECK-NEXT: simt.scatter
  // CHECK-NEXT: simt.barrier cluster
  // CHECK-NEXT: return
  func.func @start_and_exit() {
    %x = lane.load bits seed 1 : !own
    %b = lane.alloc : !lane.buffer<128xi32>
    lane.write %x to %b : !own to !lane.buffer<128xi32>
    return
  }
}
