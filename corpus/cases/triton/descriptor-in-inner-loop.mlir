// A descriptor is made in a pipelined loop within a specialised one.
// expect: triton <3.9 pass
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-pipeline: Assertion `schedule.contains(&op) && "op not found in the schedule"' failed
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      scf.for %arg1 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1  : i32 {
        %c0_i32_3 = arith.constant 0 : i32
        %c0_i32_4 = arith.constant 0 : i32
        %offsets, %mask = lane.window at[%c0_i32_3, %c0_i32_4] of [128, 768] {in_place} : tensor<1x32xi32, #l>
        %cst = arith.constant dense<0> : tensor<1x32xi32, #l>
        %0 = lane.load_at range(1, 99) seed 0 length 32 at %offsets if %mask else %cst : tensor<1x32xi32, #l> at tensor<1x32xi32, #l>
        lane.store %0 : tensor<1x32xi32, #l>
      } {disable_licm, num_stages = 2 : i32}
    } {warp_specialize}
    return
  }
}
