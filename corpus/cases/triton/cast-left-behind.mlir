// Plain Triton with two CTAs, and a loop that yields one tensor twice.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-error
// expect-signature: compile-error in mlir-to-llvmir: LLVM Translation failed for operation: builtin.unrealized_conversion_cast
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[0, 32], [1, 0]], lane = [[0, 0], [0, 1], [0, 2], [0, 4], [0, 8]], block = [[0, 16]]>
#l1 = #lane.layout<register = [[0, 32, 0], [1, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0]], block = [[0, 16, 0]]>
#l2 = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
#l3 = #lane.layout<lane = [[1], [0], [0], [0], [0]], block = [[0]]>
lane.program version 1 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x64xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1:2 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0, %arg2 = %0) -> (tensor<2x64xf32, #l>, tensor<2x64xf32, #l>)  : i32 {
      %5 = lane.load range(1, 99) seed 2 : tensor<2x64xf32, #l>
      scf.yield %5, %5 : tensor<2x64xf32, #l>, tensor<2x64xf32, #l>
    }
    lane.store %1#0 : tensor<2x64xf32, #l>
    %2 = lane.broadcast %1#1 axis 2 : tensor<2x64x2xf32, #l1>
    lane.store %2 : tensor<2x64x2xf32, #l1>
    %3 = lane.load range(1, 99) seed 3 : tensor<2x2xf32, #l2>
    %4 = lane.reduce addf %3 axis 0 : tensor<2x2xf32, #l2>
    lane.store %4 : tensor<2xf32, #l3>
    return
  }
}
