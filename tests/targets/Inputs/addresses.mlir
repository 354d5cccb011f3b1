// A sum over tiles behind a carried pointer, with each spelling that a hint asks for.
#l = #lane.layout<register = [[1]], lane = [[2], [4], [8], [16], [0]]>
!t = tensor<32xi32, #l>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %trips = lane.argument 1
    %width = lane.argument 16 divisible
    %step = lane.splat %width : !t
    %zero = arith.constant dense<0> : !t
    %i = lane.iota axis 0 : !t
    %inside = arith.cmpi slt, %i, %step : !t
    %sum:2 = scf.for %k = %c0 to %width step %c1 iter_args(%at = %i, %total = %zero) -> (!t, !t) : i32 {
      %x = lane.load_at range(-9, 9) seed 1 length 256 at %at if %inside else %zero {pointers} : !t at !t
      %next = arith.addi %step, %at : !t
      %more = arith.addi %total, %x : !t
      scf.yield %next, %more : !t, !t
    } {as_while}
    scf.for %k = %c0 to %trips step %c1 : i32 {
      %old = lane.atomic maxui acq_rel %sum#1 to range(-8, 8) seed 2 length 16 at %i if %inside : !t at !t -> !t
      lane.store %old : !t
    } {downwards}
    %stops = arith.cmpi sgt, %trips, %c0 : i32
    scf.if %stops {
      lane.store_at %sum#1 to range(-91, -91) seed 0 length 16 at %i if %inside : !t at !t
    } {early_return}
    lane.store %sum#1 : !t
    return
  }
}
