// Layout 4 of Triton's test_reduce_funky_layout, summed along each axis: exactly, then with rounding.
// expect: triton >=3.8 pass
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0], [2, 0]], lane = [[0, 1], [4, 0], [0, 2], [8, 0], [0, 0]], warp = [[16, 0], [32, 0]], block = [[64, 0]]>
#columns = #lane.layout<lane = [[1], [0], [2], [0], [0]], warp = [[0], [0]], block = [[0]]>
#rows = #lane.layout<register = [[1], [2]], lane = [[0], [4], [0], [8], [0]], warp = [[16], [32]], block = [[64]]>
lane.program version 1 sm_90 warps 4 ctas 2 {
  func.func @main() {
    %whole = lane.load range(-100, 100) seed 4 : tensor<128x4xf32, #l>
    %whole_columns = lane.reduce addf %whole axis 0 : tensor<128x4xf32, #l>
    lane.store %whole_columns : tensor<4xf32, #columns>
    %whole_rows = lane.reduce addf %whole axis 1 : tensor<128x4xf32, #l>
    lane.store %whole_rows : tensor<128xf32, #rows>
    %real = lane.load reals seed 4 : tensor<128x4xf32, #l>
    %real_columns = lane.reduce addf %real axis 0 : tensor<128x4xf32, #l>
    lane.store %real_columns : tensor<4xf32, #columns>
    %real_rows = lane.reduce addf %real axis 1 : tensor<128x4xf32, #l>
    lane.store %real_rows : tensor<128xf32, #rows>
    return
  }
}
