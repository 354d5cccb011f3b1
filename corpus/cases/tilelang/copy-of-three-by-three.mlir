// A plain copy of a tile with two odd extents does not compile.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in tvm_ffi.core.Function.__call__: Layout Layout() has errors: ("Mapped indices are not independent.",)
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0, 0], [2, 0, 0]], lane = [[0, 0, 1], [0, 0, 2], [0, 0, 4], [0, 1, 0], [0, 2, 0]]>
lane.program version 2 sm_80 warps 1 ctas 1 ragged [3] {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4x4x8xf32, #l>
    %1 = lane.convert %0 : tensor<4x4x8xf32, #l> to #l
    lane.store %1 : tensor<4x4x8xf32, #l>
    return
  }
}
