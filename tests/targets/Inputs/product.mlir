#l = #lane.layout<register = [[0, 1], [0, 2], [0, 4], [16, 0], [32, 0]], lane = [[0, 8], [0, 16], [0, 32], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
!halves = tensor<64x64xf16, #l>
!sums = tensor<64x64xf32, #l>
!offsets = tensor<64x64xi32, #l>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %zero = arith.constant 0 : i32
    %step = arith.constant 64 : i32
    %depth = lane.argument 240 divisible
    %fill = arith.constant dense<0.0> : !halves
    %start = arith.constant dense<0.0> : !sums
    %product = scf.for %k = %zero to %depth step %step iter_args(%sums = %start) -> !sums : i32 {
      %left:2 = lane.window at [%zero, %k] of [60, 240] : !offsets
      %right:2 = lane.window at [%k, %zero] of [240, 64] : !offsets
      %a = lane.load_at range(-2, 2) seed 1 length 14400 at %left#0 if %left#1 else %fill : !halves at !offsets
      %b = lane.load_at range(-2, 2) seed 2 length 15360 at %right#0 if %right#1 else %fill : !halves at !offsets
      %next = lane.dot %a, %b plus %sums : !halves, !halves to !sums
      scf.yield %next : !sums
    } {num_stages = 3 : i32}
    lane.store %product : !sums
    return
  }
}
