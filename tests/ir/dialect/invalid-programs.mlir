// The rules that hold of a whole program.
// RUN: lanesmith-opt --split-input-file --verify-diagnostics "%s"

// expected-error @+1 {{needs a version from 1 to 2, found 3}}
"lane.program"() <{version = 3 : i32, arch = 1 : i32, warps = 1 : i32, ctas = 1 : i32}> ({
^bb0:
}) : () -> ()

// -----
// expected-error @+1 {{needs 'warps' to be a power of two up to 32, found 3}}
lane.program version 1 sm_90 warps 3 ctas 1 {}

// -----
// expected-error @+1 {{needs 'warps' to be a power of two up to 32, found 64}}
lane.program version 1 sm_90 warps 64 ctas 1 {}

// -----
// expected-error @+1 {{needs 'ctas' to be a power of two up to 16, found 32}}
lane.program version 1 sm_90 warps 1 ctas 32 {}

// -----
// expected-error @+1 {{needs 'records' to be a power of two up to 256, found 0}}
lane.program version 1 sm_90 warps 1 ctas 1 records 0 {}

// -----
// expected-error @+1 {{needs sm_90 or later for a cluster of 2 CTAs}}
lane.program version 1 sm_80 warps 1 ctas 2 {}

// -----
// expected-error @+1 {{needs an arena of at most 166912 bytes}}
lane.program version 1 sm_80 warps 1 ctas 1 arena 166913 {}

// -----
// expected-error @+1 {{needs an arena of at most 232448 bytes}}
lane.program version 1 sm_90 warps 1 ctas 1 arena 232449 {}

// -----
// expected-error @+1 {{needs a kernel, which is a public function}}
lane.program version 1 sm_90 warps 1 ctas 1 {}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{with a layout unless their rank is 0}}
    %0 = arith.constant dense<1> : tensor<4xi8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  // expected-error @+1 {{needs tensors of a lane element type}}
  func.func @main(%a: tensor<i4>) { return }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{needs layouts with 1 warp and 0 block bases, found 0 and 0}}
    %0 = lane.iota axis 0 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 4 {
  func.func @main() {
    // expected-error @+1 {{needs layouts with 0 warp and 2 block bases, found 0 and 0}}
    %0 = lane.iota axis 0 : tensor<4xi8, #l>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  builtin.module {
    // expected-error @+1 {{must stand directly in the program}}
    func.func @inner() { return }
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  // expected-error @+1 {{needs a body of one block}}
  func.func private @f()
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%c: i1, %b: !lane.buffer<i8>) {
    // expected-error @+1 {{cannot give a buffer}}
    %0 = arith.select %c, %b, %b : !lane.buffer<i8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.temporary "t" : !lane.buffer<i8, global>
    // expected-error @+1 {{that "t" has elsewhere}}
    %1 = lane.temporary "t" : !lane.buffer<i16, global>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  // expected-error @+1 {{leads to a recursive call}}
  func.func private @f() {
    call @g() : () -> ()
    return
  }
  func.func private @g() {
    call @f() : () -> ()
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  func.func @f() {
    // expected-error @+1 {{needs a private function, found the kernel @main}}
    call @main() : () -> ()
    return
  }
}
