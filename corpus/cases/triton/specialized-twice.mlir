// Two nested loops both ask for warp specialisation.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed
// expect: triton <3.8 compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: 'ttg.local_alloc' op does not have expected attribute ttg.partition which is expected for ops whose parent has partitions
// expect: triton compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: 'ttg.local_alloc' op does not have expected attribute ttg.partition which is expected on all child ops of an op with attribute `tt.warp_specialize`
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#l2 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]]>
lane.program version 2 sm_100 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c2_i32_1 = arith.constant 2 : i32
      %c1_i32_2 = arith.constant 1 : i32
      scf.for %arg1 = %c0_i32_0 to %c2_i32_1 step %c1_i32_2  : i32 {
        %0 = lane.load range(1, 99) seed 2 : tensor<1x1xf32, #l>
        %c0_i32_3 = arith.constant 0 : i32
        %c0_i32_4 = arith.constant 0 : i32
        %offsets, %mask = lane.window at[%c0_i32_3, %c0_i32_4] of [64, 256] : tensor<1x32xi32, #l1>
        %cst = arith.constant dense<0> : tensor<1x32xi8, #l1>
        %1 = lane.load_at codes(56, 4) seed 113 length 32 at %offsets if %mask else %cst : tensor<1x32xi8, #l1> at tensor<1x32xi32, #l1>
        %2 = lane.load values dense<[[60], [-66], [62], [66], [62], [-62], [-66], [66], [-66], [-64], [62], [66], [66], [66], [-66], [66], [66], [64], [66], [60], [60], [62], [-68], [-64], [-68], [-64], [66], [66], [-68], [62], [60], [62]]> : tensor<32x1xi8> : tensor<32x1xi8, #l2>
        %3 = lane.dot %1 as e4m3, %2 as e5m2 plus %0 : tensor<1x32xi8, #l1>, tensor<32x1xi8, #l2> to tensor<1x1xf32, #l>
        lane.store %3 : tensor<1x1xf32, #l>
      } {warp_specialize}
    } {warp_specialize}
    return
  }
}
