// Every op that a case may hold prints as it is written here, in the short and the generic syntax.
// RUN: sed -n '/^lane.program/,$p' "%s" > "%t.wanted"
// RUN: lanesmith-opt --lane-verify-case "%s" -o "%t.short"
// RUN: sed -n '/^  lane.program/,/^  }/s/^  //p' "%t.short" | diff "%t.wanted" -
// RUN: lanesmith-opt --mlir-print-op-generic "%s" | lanesmith-opt | diff "%t.short" -
// RUN: FileCheck "%s" < "%t.short"

// CHECK: #l = #lane.layout<register = {{\[}}[1, 0]], lane = {{\[}}[0, 1], [0, 2], [0, 0], [2, 0], [2, 1]], warp = {{\[}}[0, 0]], block = {{\[}}[0, 0]]>
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 0], [2, 0], [2, 1]], warp = [[0, 0]], block = [[0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [1]], warp = [[0]], block = [[0]]>
#l2 = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]], block = [[2]]>
lane.program version 1 sm_100 warps 2 ctas 2 arena 64 records 4 {
  func.func @tensors() {
    %0 = lane.load range(-3, 3) seed 1 : tensor<4x4xf16, #l>
    %1 = lane.iota axis 0 : tensor<4x4xi8, #l>
    %2 = lane.reduce addf %0 axis 0 : tensor<4x4xf16, #l>
    %3:3 = lane.reduce argmax, xori %0, %1, %1 axis 0 first 3 allreduce : tensor<4x4xf16, #l>, tensor<4x4xi8, #l>, tensor<4x4xi8, #l>
    %4 = lane.reduce %1 axis 0 : tensor<4x4xi8, #l> {
    ^bb0(%arg0: i8, %arg1: i8):
      %8 = arith.subi %arg0, %arg1 : i8
      lane.yield %8 : i8
    }
    %5 = lane.broadcast %2 axis 0 : tensor<4x4xf16, #l>
    %6:2 = lane.convert %2, %4 : tensor<4xf16, #l1>, tensor<4xi8, #l1> to #l2
    %7 = lane.load values dense<[1, 2, 3, 4]> : tensor<4xi8> : tensor<4xi8, #l2>
    lane.store %6#1 : tensor<4xi8, #l2>
    return
  }
  func.func private @buffers(%arg0: !lane.buffer<2xi32, volatile>) -> tensor<i8> {
    %0 = lane.alloc : !lane.buffer<i8, local>
    %1 = lane.view %arg0 at 5 : !lane.buffer<2xi32, volatile> to !lane.buffer<i8, volatile>
    %2 = lane.temporary "t" : !lane.buffer<i8, global>
    %3 = lane.load bits seed 4294967295 : tensor<i8>
    lane.write %3 to %1 : tensor<i8> to !lane.buffer<i8, volatile>
    %4 = lane.read %2 : !lane.buffer<i8, global> to tensor<i8>
    return %4 : tensor<i8>
  }
  func.func @control() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %0 = lane.slice at 8 : !lane.buffer<2xi32, volatile>
    %1 = lane.load sparse(2) seed 0 : tensor<i1>
    lane.record begin "loop"
    %2 = scf.for %arg0 = %c0_i32 to %c1_i32 step %c1_i32 iter_args(%arg1 = %1) -> (tensor<i1>)  : i32 {
      %3 = lane.scalar %arg1 : tensor<i1>
      scf.if %3 {
        %4 = func.call @buffers(%0) : (!lane.buffer<2xi32, volatile>) -> tensor<i8>
      }
      scf.yield %1 : tensor<i1>
    }
    lane.record end "loop"
    return
  }
}
