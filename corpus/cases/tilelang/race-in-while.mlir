// No barrier stands between one trip of a while loop and the next.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [1, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 1 : tensor<2x2xf32, #l>
      %1 = lane.transpose %0 order [1, 0] : tensor<2x2xf32, #l>
      lane.store %1 : tensor<2x2xf32, #l1>
    } {as_while}
    return
  }
}
