// RUN: lanesmith-opt "%s" --lane-lower-convert | FileCheck "%s"
// RUN: lanesmith check --on sim --json "%s" | FileCheck "%s" --check-prefix=JSON

// JSON: "verdict":"pass"
// JSON-SAME: "bank_conflicts":0,

#a = #lane.layout<register = [[1], [2]], lane = [[4], [8], [16], [32], [64]], warp = [[128]]>
#registers = #lane.layout<register = [[2], [1]], lane = [[4], [8], [16], [32], [64]], warp = [[128]]>
#lanes = #lane.layout<register = [[1], [2]], lane = [[8], [4], [16], [32], [64]], warp = [[128]]>
#one_swap = #lane.layout<register = [[4], [2]], lane = [[1], [8], [16], [32], [64]], warp = [[128]]>
#two_swaps = #lane.layout<register = [[4], [8]], lane = [[1], [2], [16], [32], [64]], warp = [[128]]>
#warps = #lane.layout<register = [[1], [2]], lane = [[128], [8], [16], [32], [64]], warp = [[4]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  // CHECK-LABEL: @rename
  // CHECK:      %[[R:.*]]:4 = simt.unpack
  // CHECK-NEXT: simt.pack %[[R]]#0, %[[R]]#2, %[[R]]#1, %[[R]]#3
  func.func @rename() {
    %x = lane.load bits seed 1 : tensor<256xi32, #a>
    %y = lane.convert %x : tensor<256xi32, #a> to #registers
    lane.store %y : tensor<256xi32, #registers>
    return
  }
  // CHECK-LABEL: @shuffle
  // CHECK-NOT:     arith.select
  // CHECK-COUNT-4: nvvm.shfl.sync idx
  // CHECK-NEXT:    simt.pack
  func.func @shuffle() {
    %x = lane.load bits seed 1 : tensor<256xi32, #a>
    %y = lane.convert %x : tensor<256xi32, #a> to #lanes
    lane.store %y : tensor<256xi32, #lanes>
    return
  }
  // A register bit trades places with a lane bit: half of the registers need no shuffle.
  // CHECK-LABEL: @select_and_shuffle
  // CHECK-COUNT-4: arith.select
  // CHECK-COUNT-2: nvvm.shfl.sync
  // CHECK-NOT:     nvvm.shfl.sync
  // CHECK-COUNT-4: arith.select
  // CHECK-NEXT:    simt.pack
  func.func @select_and_shuffle() {
    %x = lane.load bits seed 1 : tensor<256xi32, #a>
    %y = lane.convert %x : tensor<256xi32, #a> to #one_swap
    lane.store %y : tensor<256xi32, #one_swap>
    return
  }
  // CHECK-LABEL: @too_many_selects
  // CHECK-NOT:  nvvm.shfl.sync
  // CHECK:      simt.scatter
  // CHECK-NEXT: simt.gather
  func.func @too_many_selects() {
    %x = lane.load bits seed 1 : tensor<256xi32, #a>
    %y = lane.convert %x : tensor<256xi32, #a> to #two_swaps
    lane.store %y : tensor<256xi32, #two_swaps>
    return
  }
  // CHECK-LABEL: @vectors
  // CHECK:      simt.scatter {{.*}} width 4 : !lane.buffer<256xi32>
  // CHECK-NEXT: simt.gather {{.*}} width 4 : !lane.buffer<256xi32>
  func.func @vectors() {
    %x = lane.load bits seed 1 : tensor<256xi32, #a>
    %y = lane.convert %x : tensor<256xi32, #a> to #warps
    lane.store %y : tensor<256xi32, #warps>
    return
  }
  // Two i64 fill a vector, so the other common register bit halves the scratch. The i1 takes a byte
  // and comes last, and all stores come before any load.
  // CHECK-LABEL: @repetitions_of_a_tuple
  // CHECK:      %[[ALL:.*]] = lane.alloc : !lane.buffer<1280xi8>
  // CHECK-NEXT: %[[WIDE:.*]] = lane.view %[[ALL]] at 0 {{.*}} to !lane.buffer<128xi64>
  // CHECK-NEXT: %[[NARROW:.*]] = lane.view %[[ALL]] at 1024 {{.*}} to !lane.buffer<256xi1>
  // CHECK-NEXT: simt.scatter {{.*}} to %[[NARROW]]
  // CHECK-NEXT: simt.scatter {{.*}} to %[[WIDE]]
  // CHECK-NEXT: simt.gather %[[NARROW]]
  // CHECK-NEXT: simt.gather %[[WIDE]]
  // CHECK-NEXT: simt.scatter {{.*}} to %[[WIDE]]
  // CHECK-NEXT: simt.gather %[[WIDE]]
  func.func @repetitions_of_a_tuple() {
    %p = lane.load bits seed 1 : tensor<256xi1, #a>
    %x = lane.load bits seed 1 : tensor<256xi64, #a>
    %y:2 = lane.convert %p, %x : tensor<256xi1, #a>, tensor<256xi64, #a> to #warps
    lane.store %y#0 : tensor<256xi1, #warps>
    lane.store %y#1 : tensor<256xi64, #warps>
    return
  }
}
