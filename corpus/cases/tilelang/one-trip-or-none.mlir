// A loop of one trip or none runs once in every program.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 grid [1, 3] {
  func.func @main() {
    %0 = lane.program_id axis 1
    %c2_i32 = arith.constant 2 : i32
    %c3_i32 = arith.constant 3 : i32
    scf.for %arg0 = %0 to %c2_i32 step %c3_i32  : i32 {
      %1 = lane.splat %arg0 : tensor<1xi32, #l>
      lane.store %1 : tensor<1xi32, #l>
    }
    return
  }
}
