// RUN: lanesmith-opt "%s" --lane-lower-reduce --lane-lower-convert --lane-lower-accesses \
// RUN:   --lane-allocate --lane-insert-barriers | FileCheck "%s"
// RUN: lanesmith check --on sim "%s"

#groups = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#rows = #lane.layout<lane = [[0], [0], [0], [1], [2]], warp = [[4], [8]]>
#line = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32], [64]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  // Five of each group's eight lanes are present, so only lane 0 has a partner at distance 4.
  // CHECK-LABEL: @one_warp
  // CHECK-SAME:  lane.frame = 0
  // CHECK:       %[[HAS:.*]] = arith.cmpi ult, %{{.*}}, %c1_i32
  // CHECK:       nvvm.shfl.sync down %c-1_i32, %{{.*}}, %c4_i32,
  // CHECK:       arith.select %[[HAS]]
  // CHECK:       nvvm.shfl.sync down %c-1_i32, %{{.*}}, %c2_i32,
  // CHECK-NOT:   arith.select
  // CHECK:       nvvm.shfl.sync down %c-1_i32, %{{.*}}, %c1_i32,
  // CHECK:       %[[LEADER:.*]] = arith.andi %{{.*}}, %c24_i32
  // CHECK:       nvvm.shfl.sync idx %c-1_i32, %{{.*}}, %[[LEADER]],
  func.func @one_warp() {
    %x = lane.load bits seed 1 : tensor<16x8xi32, #groups>
    %r = lane.reduce addi %x axis 1 first 5 allreduce : tensor<16x8xi32, #groups>
    lane.store %r : tensor<16xi32, #rows>
    return
  }
  // CHECK-LABEL: @several_warps
  // CHECK-COUNT-5: nvvm.shfl.sync down
  // CHECK:      simt.scatter {{.*}} idle 31 : !lane.buffer<4xi32>
  // CHECK-NEXT: simt.barrier cta
  // CHECK-NEXT: simt.gather
  // CHECK-COUNT-2: nvvm.shfl.sync down
  // CHECK:      simt.scatter {{.*}} idle 127 : !lane.buffer<1xi32, volatile>
  // CHECK-NEXT: simt.barrier cta
  // CHECK-NEXT: simt.gather {{.*}} : !lane.buffer<1xi32, volatile>
  func.func @several_warps() {
    %x = lane.load bits seed 1 : tensor<128xi32, #line>
    %r = lane.reduce addi %x axis 0 first 96 allreduce : tensor<128xi32, #line>
    lane.store %r : tensor<i32>
    return
  }
  // Forty-eight is no whole number of warps. The steps within a warp get warp barriers.
  // CHECK-LABEL: @shared_tree
  // CHECK:      simt.barrier cta
  // CHECK-NEXT: simt.gather {{.*}} flip 32 idle 96 if {{.*}} : !lane.buffer<128xi32, volatile>
  // CHECK:      simt.barrier warp
  // CHECK-NEXT: simt.gather {{.*}} flip 16 idle 112 :
  // CHECK:      simt.barrier warp
  // CHECK-NEXT: simt.gather {{.*}} flip 8 idle 120 :
  // CHECK:      simt.barrier warp
  // CHECK-NEXT: simt.gather {{.*}} flip 4 idle 124 :
  // CHECK:      simt.barrier warp
  // CHECK-NEXT: simt.gather {{.*}} flip 2 idle 126 :
  // CHECK:      simt.barrier warp
  // CHECK-NEXT: simt.gather {{.*}} flip 1 idle 127 :
  // CHECK:      simt.barrier cta
  // CHECK-NEXT: simt.gather
  func.func @shared_tree() {
    %x = lane.load bits seed 1 : tensor<128xi32, #line>
    %r = lane.reduce addi %x axis 0 first 48 allreduce : tensor<128xi32, #line>
    lane.store %r : tensor<i32>
    return
  }
}
