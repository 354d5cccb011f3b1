// RUN: lanesmith-opt "%s" --split-input-file --lane-lower-reduce | FileCheck "%s"
// RUN: lanesmith-opt "%s" --split-input-file --lane-lower-reduce=inject=adjacent-lane-bits \
// RUN:   | FileCheck "%s" --check-prefix=FAULT

// One shuffle for each lane bit of the axis, highest first, and none for the lane that holds a copy.
// CHECK-LABEL: @split_lanes
// CHECK:      arith.addi
// CHECK:      nvvm.shfl.sync bfly %c-1_i32, %{{.*}}, %c16_i32,
// CHECK-NEXT: arith.addi
// CHECK-NEXT: nvvm.shfl.sync bfly %c-1_i32, %{{.*}}, %c8_i32,
// CHECK-NEXT: arith.addi
// CHECK-NEXT: nvvm.shfl.sync bfly %c-1_i32, %{{.*}}, %c1_i32,
// CHECK-NEXT: arith.addi
// CHECK-NEXT: simt.pack
// CHECK-NEXT: lane.store
// FAULT-LABEL: @split_lanes
// FAULT: nvvm.shfl.sync bfly %c-1_i32, %{{.*}}, %c4_i32,
#l = #lane.layout<register = [[0, 8]], lane = [[0, 1], [0, 0], [1, 0], [0, 2], [0, 4]]>
#rows = #lane.layout<lane = [[0], [0], [1], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @split_lanes() {
    %x = lane.load bits seed 1 : tensor<2x16xi32, #l>
    %r = lane.reduce addi %x axis 1 : tensor<2x16xi32, #l>
    lane.store %r : tensor<2xi32, #rows>
    return
  }
}

// -----

// The warps' bit moves into a lane that holds copies, so no conversion follows.
// CHECK: #[[LANES:l[0-9]*]] = #lane.layout<lane = {{\[}}[0, 1], [1, 0], [2, 0], [4, 0], [8, 0]], warp = {{\[}}[0, 0]]>
// CHECK-LABEL: @spare_lane
// CHECK:     lane.convert {{.*}} to #[[LANES]]
// CHECK:     nvvm.shfl.sync bfly %c-1_i32, %{{.*}}, %c1_i32,
// CHECK-NOT: lane.convert
// CHECK:     lane.store
#l = #lane.layout<lane = [[0, 0], [1, 0], [2, 0], [4, 0], [8, 0]], warp = [[0, 1]]>
#rows = #lane.layout<lane = [[0], [1], [2], [4], [8]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @spare_lane() {
    %x = lane.load bits seed 1 : tensor<16x2xi32, #l>
    %r = lane.reduce muli %x axis 1 : tensor<16x2xi32, #l>
    lane.store %r : tensor<16xi32, #rows>
    return
  }
}

// -----

// With no spare lane, a row bit makes way, and a last conversion brings it back.
// CHECK-LABEL: @displaced_lane
// CHECK:      lane.convert
// CHECK:      nvvm.shfl.sync
// CHECK:      lane.convert
// CHECK-NEXT: lane.store
#l = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]], warp = [[0, 1]]>
#rows = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @displaced_lane() {
    %x = lane.load bits seed 1 : tensor<32x2xi32, #l>
    %r = lane.reduce muli %x axis 1 : tensor<32x2xi32, #l>
    lane.store %r : tensor<32xi32, #rows>
    return
  }
}

// -----

// Six bits do not fit in the lanes. The first round leaves the block's bit where it is.
// CHECK: #[[FIRST:l[0-9]*]] = #lane.layout<lane = {{\[}}[1], [2], [4], [8], [16]], warp = {{\[}}[0], [0], [0], [0], [0]], block = {{\[}}[32]]>
// CHECK-LABEL: @two_rounds
// CHECK:         lane.convert {{.*}} to #[[FIRST]]
// CHECK-COUNT-5: nvvm.shfl.sync
// CHECK:         lane.convert
// CHECK:         nvvm.shfl.sync
// CHECK-NOT:     {{nvvm.shfl|lane.convert}}
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1], [2], [4], [8], [16]], block = [[32]]>
lane.program version 1 sm_90 warps 32 ctas 2 {
  func.func @two_rounds() {
    %x = lane.load bits seed 1 : tensor<64xi32, #l>
    %r = lane.reduce muli %x axis 0 : tensor<64xi32, #l>
    lane.store %r : tensor<i32>
    return
  }
}

// -----

// No single bit moves along the axis alone: lane bit 0 does so together with the register bit.
// CHECK-LABEL: @xor_bases
// CHECK:      %[[R:.*]]:2 = simt.unpack
// CHECK-NEXT: %[[OTHER:.*]] = nvvm.shfl.sync bfly %c-1_i32, %[[R]]#1, %c1_i32,
// CHECK-NEXT: arith.addi %[[R]]#0, %[[OTHER]]
#l = #lane.layout<register = [[1, 0]], lane = [[1, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#rows = #lane.layout<register = [[1]], lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @xor_bases() {
    %x = lane.load bits seed 1 : tensor<2x2xi32, #l>
    %r = lane.reduce addi %x axis 1 : tensor<2x2xi32, #l>
    lane.store %r : tensor<2xi32, #rows>
    return
  }
}

// -----

// Elements past the first three become the identity.
// CHECK-LABEL: @first_three
// CHECK: %[[COVERED:.*]] = arith.cmpi ult, %{{.*}}, %c3_i32
// CHECK: arith.select %[[COVERED]], %{{.*}}, %c9223372036854775807_i64
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @first_three() {
    %x = lane.load bits seed 1 : tensor<4xi64, #l>
    %r = lane.reduce minsi %x axis 0 first 3 : tensor<4xi64, #l>
    lane.store %r : tensor<i64>
    return
  }
}
