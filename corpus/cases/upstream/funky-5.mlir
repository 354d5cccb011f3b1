// Layout 5 of Triton's test_reduce_funky_layout, summed along each axis: exactly, then with rounding.
// expect: triton >=3.8 pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 4], [0, 2], [1, 0], [0, 0]], warp = [[4, 0], [8, 0]], block = [[2, 0]]>
#columns = #lane.layout<lane = [[1], [4], [2], [0], [0]], warp = [[0], [0]], block = [[0]]>
#rows = #lane.layout<lane = [[0], [0], [0], [1], [0]], warp = [[4], [8]], block = [[2]]>
lane.program version 1 sm_90 warps 4 ctas 2 {
  func.func @main() {
    %whole = lane.load range(-100, 100) seed 5 : tensor<16x8xf32, #l>
    %whole_columns = lane.reduce addf %whole axis 0 : tensor<16x8xf32, #l>
    lane.store %whole_columns : tensor<8xf32, #columns>
    %whole_rows = lane.reduce addf %whole axis 1 : tensor<16x8xf32, #l>
    lane.store %whole_rows : tensor<16xf32, #rows>
    %real = lane.load reals seed 5 : tensor<16x8xf32, #l>
    %real_columns = lane.reduce addf %real axis 0 : tensor<16x8xf32, #l>
    lane.store %real_columns : tensor<8xf32, #columns>
    %real_rows = lane.reduce addf %real axis 1 : tensor<16x8xf32, #l>
    lane.store %real_rows : tensor<16xf32, #rows>
    return
  }
}
