// A pipelined load of 16-bit integers gets a bounds check that cuts through its vectors.
// expect: tilelang compile-error
// expect-signature: compile-error in CodeGenTileLangCUDA: InternalError raised in GetTileLangCPAsyncTransferBytes: Check failed: (IsValidCPAsyncTransferBytes(total_bytes))
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#l1 = #lane.layout<register = [[2, 0], [4, 0], [8, 0], [16, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<i32>
    %1 = lane.scalar %0 : tensor<i32>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %1 step %c1_i32  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l>
      %3 = lane.iota axis 1 : tensor<32x16xi32, #l1>
      %4 = lane.load_at range(1, 99) seed 0 length 1 at %3 : tensor<32x16xi16, #l1> at tensor<32x16xi32, #l1>
      lane.store %4 : tensor<32x16xi16, #l1>
      lane.store %2 : tensor<4xf32, #l>
    } {num_stages = 3 : i32}
    return
  }
}
