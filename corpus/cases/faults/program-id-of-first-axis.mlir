// Fails with --inject program-id-of-first-axis.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 grid [1, 2] {
  func.func @main() {
    %0 = lane.program_id axis 1
    %1 = lane.splat %0 : tensor<1xi32, #l>
    lane.store %1 : tensor<1xi32, #l>
    return
  }
}
