// A gather in a specialised loop reads at indices that nothing computed.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 2 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32 step %c1_i32_0  : i32 {
      %0 = lane.load range(1, 99) seed 3 : tensor<4xi32, #l>
      %1 = lane.load_at range(1, 99) seed 0 length 88 at %0 : tensor<4xf32, #l> at tensor<4xi32, #l>
      lane.store %1 : tensor<4xf32, #l>
    } {num_stages = 3 : i32}
    return
  }
}
