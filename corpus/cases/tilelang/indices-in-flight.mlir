// A pipelined gather reads its indices while their copy is in flight.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 2 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %c4_i32 = arith.constant 4 : i32
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c4_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 3 : tensor<1xi32, #l>
      %1 = lane.load_at range(1, 99) seed 0 length 88 at %0 : tensor<1xf32, #l> at tensor<1xi32, #l>
      lane.store %1 : tensor<1xf32, #l>
    } {num_stages = 2 : i32}
    return
  }
}
