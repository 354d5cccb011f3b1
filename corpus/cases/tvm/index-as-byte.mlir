// The square of an index up to 255, taken as a signed byte.
// expect: tvm <0.27 compile-error
// expect-signature: compile-error in tirx.StmtSimplify: ValueError raised in IntImm: Check failed: value < NLL << (bits - N) (N vs. N)
// expect: tvm compile-error
// expect-signature: compile-error in tirx.StmtSimplify: ValueError raised in IntImm: Check failed: (small.has_value() && (bits == N || (*small >= -(intN_t{N} << (bits - N)) && *small < (intN_t{N} << (bits - N)))))
// expect: * pass|refused
#l = #lane.layout<register = [[32], [64], [128]], lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<256xi8, #l>
    %1 = arith.muli %0, %0 : tensor<256xi8, #l>
    lane.store %1 : tensor<256xi8, #l>
    return
  }
}
