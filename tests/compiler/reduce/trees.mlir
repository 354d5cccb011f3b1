// RUN: lanesmith-opt "%s" --lane-lower-reduce | FileCheck "%s"

#l = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
#twice = #lane.layout<register = [[0], [1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  // CHECK-LABEL: @balanced
  // CHECK:      %[[R:.*]]:4 = simt.unpack
  // CHECK-NEXT: %[[LOW:.*]] = arith.addi %[[R]]#0, %[[R]]#1
  // CHECK-NEXT: %[[HIGH:.*]] = arith.addi %[[R]]#2, %[[R]]#3
  // CHECK-NEXT: arith.addi %[[LOW]], %[[HIGH]]
  func.func @balanced() {
    %x = lane.load bits seed 1 : tensor<4xi64, #l>
    %r = lane.reduce addi %x axis 0 : tensor<4xi64, #l>
    lane.store %r : tensor<i64>
    return
  }
  // CHECK-LABEL: @ternary
  // CHECK:      %[[R:.*]]:4 = simt.unpack
  // CHECK-NEXT: %[[TWO:.*]] = arith.maxsi %[[R]]#0, %[[R]]#1
  // CHECK-NEXT: %[[THREE:.*]] = arith.maxsi %[[TWO]], %[[R]]#2
  // CHECK-NEXT: arith.maxsi %[[THREE]], %[[R]]#3
  func.func @ternary() {
    %x = lane.load bits seed 1 : tensor<4xi32, #l>
    %r = lane.reduce maxsi %x axis 0 : tensor<4xi32, #l>
    lane.store %r : tensor<i32>
    return
  }
  // CHECK-LABEL: @packed
  // CHECK:     arith.addf {{.*}} : vector<2xf16>
  // CHECK:     arith.addf {{.*}} : f16
  // CHECK-NOT: arith.addf
  func.func @packed() {
    %x = lane.load range(-8, 8) seed 1 : tensor<4xf16, #l>
    %r = lane.reduce addf %x axis 0 : tensor<4xf16, #l>
    lane.store %r : tensor<f16>
    return
  }
  // CHECK-LABEL: @copies_count_once
  // CHECK:      %[[R:.*]]:4 = simt.unpack
  // CHECK-NEXT: arith.addi %[[R]]#0, %[[R]]#2
  // CHECK-NEXT: simt.pack
  func.func @copies_count_once() {
    %x = lane.load bits seed 1 : tensor<2xi64, #twice>
    %r = lane.reduce addi %x axis 0 : tensor<2xi64, #twice>
    lane.store %r : tensor<i64>
    return
  }
}
