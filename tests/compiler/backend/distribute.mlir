// RUN: lanesmith-opt "%s" --lane-distribute | FileCheck "%s" --implicit-check-not=tensor

#whole = #lane.layout<register = [[0, 1], [1, 0]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
!rows = tensor<2xi32, #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>>
lane.program version 1 sm_90 warps 1 ctas 1 {
  // CHECK-LABEL: @broadcast
  // CHECK-SAME:  (%arg0: i32, %arg1: i32) -> (i32, i32, i32, i32)
  // CHECK-NEXT:  return %arg0, %arg0, %arg1, %arg1
  func.func private @broadcast(%x: !rows) -> tensor<2x4xi32, #whole> {
    %y = lane.broadcast %x axis 1 : tensor<2x4xi32, #whole>
    return %y : tensor<2x4xi32, #whole>
  }
  // CHECK-LABEL: @iota
  // CHECK:      %[[EVEN:.*]] = arith.shli %{{.*}}, %c1_i32
  // CHECK-NEXT: %[[ODD:.*]] = arith.xori %[[EVEN]], %c1_i32
  // CHECK:      return %[[EVEN]], %[[ODD]], %[[EVEN]],
  func.func private @iota() -> tensor<2x4xi32, #whole> {
    %y = lane.iota axis 1 : tensor<2x4xi32, #whole>
    return %y : tensor<2x4xi32, #whole>
  }
  // CHECK-LABEL: @main
  // CHECK:      %[[LAST:.*]]:2 = scf.for {{.*}} iter_args(%[[A:.*]] = %c7_i32, %[[B:.*]] = %c7_i32)
  // CHECK-NEXT: arith.muli %[[A]], %[[A]] : i32
  // CHECK-NEXT: arith.muli %[[B]], %[[B]] : i32
  // CHECK:      call @broadcast(%[[LAST]]#0, %[[LAST]]#1)
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %first = arith.constant dense<7> : !rows
    %last = scf.for %i = %c0 to %c1 step %c1 iter_args(%x = %first) -> !rows : i32 {
      %next = arith.muli %x, %x : !rows
      scf.yield %next : !rows
    }
    %y = call @broadcast(%last) : (!rows) -> tensor<2x4xi32, #whole>
    return
  }
}
