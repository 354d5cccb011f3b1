// Two copies from shared memory to the same place may land in either order.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi64, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<2xi64, #l>)  : i32 {
      %2 = lane.convert %arg1 : tensor<2xi64, #l> to #l
      lane.store %2 : tensor<2xi64, #l>
      %3 = lane.load range(1, 99) seed 2 : tensor<2xi64, #l>
      scf.yield %3 : tensor<2xi64, #l>
    }
    return
  }
}
