// A store at the top of a specialised loop moves to the producer, which never sees the loop's updates.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi64, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<2xi64, #l>)  : i32 {
      lane.store %arg1 : tensor<2xi64, #l>
      %2 = lane.load range(1, 99) seed 2 : tensor<2xi64, #l>
      scf.yield %2 : tensor<2xi64, #l>
    } {num_stages = 1 : i32}
    return
  }
}
