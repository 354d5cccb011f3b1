// A softmax of each program's row, which the next program stores.
#l = #lane.layout<lane = [[1], [2], [4], [0], [0]]>
!index = tensor<8xi32, #l>
!row = tensor<8xf32, #l>
lane.program version 2 sm_90 warps 1 ctas 1 grid [3] inexact attributes {maxnreg = 64 : i32, route = "language"} {
  func.func @main() {
    %id = lane.program_id axis 0
    %start = lane.splat %id : !index
    %i = lane.iota axis 0 : !index
    %offsets = arith.addi %start, %i : !index
    %x = lane.load_at reals seed 1 length 10 at %offsets : !row at !index
    %e = math.exp %x : !row
    %sum = lane.reduce addf %e axis 0 {library} : !row
    %sums = lane.broadcast %sum axis 0 : !row
    %y = arith.divf %e, %sums : !row
    %before = lane.handover %y : !row
    lane.store %before : !row
    return
  }
}
