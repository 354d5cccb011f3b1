// A fragment from before a specialised loop stays with threads that no longer run its users.
// expect: tilelang barrier-error
// expect: * pass|refused
#l = #lane.layout<register = [[0, 0, 1]], lane = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [2, 0, 0], [4, 0, 0]], warp = [[8, 0, 0], [16, 0, 0], [32, 0, 0], [0, 0, 0]]>
#l1 = #lane.layout<lane = [[0, 0, 1], [0, 1, 0], [1, 0, 0], [2, 0, 0], [4, 0, 0]], warp = [[8, 0, 0], [16, 0, 0], [32, 0, 0], [0, 0, 0]]>
#l2 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0], [0], [0], [0]]>
#l3 = #lane.layout<lane = [[0, 0], [0, 1], [1, 0], [2, 0], [4, 0]], warp = [[8, 0], [16, 0], [32, 0], [0, 0]]>
lane.program version 2 sm_90 warps 16 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<64x2x2xi64, #l>
    %1 = lane.convert %0 : tensor<64x2x2xi64, #l> to #l1
    %2 = lane.load range(1, 99) seed 2 : tensor<2xi64, #l2>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    %3 = scf.for %arg0 = %c0_i32 to %c1_i32 step %c1_i32_0 iter_args(%arg1 = %2) -> (tensor<2xi64, #l2>)  : i32 {
      %5 = lane.load range(1, 99) seed 1 : tensor<2xi64, #l2>
      scf.yield %5 : tensor<2xi64, #l2>
    } {num_stages = 2 : i32}
    lane.store %3 : tensor<2xi64, #l2>
    %4 = lane.reduce addi %0 axis 2 : tensor<64x2x2xi64, #l>
    lane.store %4 : tensor<64x2xi64, #l3>
    lane.store %1 : tensor<64x2x2xi64, #l1>
    return
  }
}
