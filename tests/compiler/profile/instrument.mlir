// RUN: lanesmith-opt "%s" --lane-instrument | FileCheck "%s"
// RUN: lanesmith-opt "%s" --lane-instrument --canonicalize --cse | FileCheck "%s"
// RUN: lanesmith compile "%s" | FileCheck "%s" --check-prefix=PTX
// RUN: lanesmith check --on sim "%s"

// Their declared effects keep the ops, and their order, through upstream's clean-up passes.
lane.program version 1 sm_90 warps 4 ctas 1 records 2 {
  // CHECK-LABEL: @inner
  // CHECK-SAME:  (%[[BUFFER:.*]]: !lane.buffer<4x6xi32>)
  // CHECK-NEXT:  simt.circular_record 0 to %[[BUFFER]]
  // CHECK-NEXT:  simt.circular_record 1 to %[[BUFFER]]
  // CHECK-NEXT:  return
  func.func private @inner() {
    lane.record begin "inner"
    lane.record end "inner"
    return
  }
  // CHECK-LABEL: @unmarked
  // CHECK-NEXT:  return
  func.func @unmarked() {
    return
  }
  // CHECK-LABEL: @marked
  // CHECK-NEXT:  %[[BUFFER:.*]] = lane.alloc : !lane.buffer<4x6xi32>
  // CHECK-NEXT:  simt.init %[[BUFFER]]
  // CHECK-NEXT:  simt.circular_record 2 to %[[BUFFER]]
  // CHECK-NEXT:  call @inner(%[[BUFFER]])
  // CHECK-NEXT:  simt.circular_record 3 to %[[BUFFER]]
  // CHECK-NEXT:  simt.finalize %[[BUFFER]] kernel 1
  // CHECK-NEXT:  return
  // PTX-LABEL: .entry lane_marked
  // PTX:       %clock
  // PTX-NOT:   bar.sync
  // PTX:       bar.warp.sync
  func.func @marked() {
    lane.record begin "outer"
    call @inner() : () -> ()
    lane.record end "outer"
    return
  }
}
