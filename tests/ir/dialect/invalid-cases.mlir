// What the dialect allows and a case does not.
// RUN: lanesmith-opt --lane-verify-case --split-input-file --verify-diagnostics "%s"

lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{cannot stand in a case}}
    simt.barrier cta
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    // expected-error @+1 {{cannot stand in a case}}
    %0 = arith.ceildivsi %c1, %c1 : i32
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{cannot stand in a case}}
    scf.execute_region {
      scf.yield
    }
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{has an unknown attribute 'inject'}}
    lane.record end "a" {inject}
    return
  }
}

// -----
// expected-error @+1 {{has an unknown attribute 'inject'}}
lane.program version 1 sm_90 warps 1 ctas 1 attributes {inject} {
  func.func @main() { return }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  // expected-error @+1 {{must stand in a function}}
  lane.record end "a"
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{may not choose its offset in a case}}
    %0 = lane.alloc at 0 : !lane.buffer<i8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    // expected-error @+1 {{may have no flags}}
    %0 = arith.addi %c0, %c1 overflow<nsw> : i32
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = arith.constant 1.0 : f32
    // expected-error @+1 {{may have no flags}}
    %1 = arith.addf %0, %0 fastmath<nsz> : f32
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = arith.constant 1.0 : f32
    // expected-error @+1 {{may have no flags}}
    %1 = arith.truncf %0 downward : f32 to f16
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{needs a lane tensor or element, found 'index'}}
    %0 = arith.constant 1 : index
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c = arith.constant true
    %0 = lane.iota axis 0 : tensor<4xi8, #l>
    // expected-error @+1 {{needs operands with the shape and layout}}
    %1 = arith.select %c, %0, %0 : tensor<4xi8, #l>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    // expected-error @+1 {{needs one value for all elements}}
    %0 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8, #l>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %n = arith.constant 1025 : i32
    // expected-error @+1 {{may have 1024 trips, found 1025}}
    scf.for %i = %c0 to %n step %c1 : i32 {}
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    // expected-error @+1 {{must count in i32}}
    scf.for %i = %c0 to %c1 step %c1 : i64 {}
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i0 = %c0 to %c1 step %c1 : i32 {
    scf.for %i1 = %c0 to %c1 step %c1 : i32 {
    scf.for %i2 = %c0 to %c1 step %c1 : i32 {
    scf.for %i3 = %c0 to %c1 step %c1 : i32 {
    scf.for %i4 = %c0 to %c1 step %c1 : i32 {
    scf.for %i5 = %c0 to %c1 step %c1 : i32 {
    scf.for %i6 = %c0 to %c1 step %c1 : i32 {
    scf.for %i7 = %c0 to %c1 step %c1 : i32 {
    // expected-error @+1 {{may be nested 8 deep, found 9}}
    scf.for %i8 = %c0 to %c1 step %c1 : i32 {
    }}}}}}}}}
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  // expected-error @+1 {{needs a name of letters, digits and '_'}}
  func.func @a.b() { return }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  // expected-error @+1 {{is a kernel, which has no arguments or results}}
  func.func @main(%a: tensor<i8>) { return }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  // expected-error @+1 {{may have no attributes on its arguments}}
  func.func private @f(%a: tensor<i8> {func.a}) { return }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  // expected-error @+1 {{may take tensors and shared buffers, found 'i8'}}
  func.func private @f(%a: i8) { return }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  // expected-error @+1 {{may take tensors and shared buffers}}
  func.func private @f(%a: !lane.buffer<i8, global>) { return }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() { return }
  // expected-error @+1 {{may only return tensors, found 'i8'}}
  func.func private @f() -> i8 {
    %0 = arith.constant 0 : i8
    return %0 : i8
  }
}

// -----
// expected-error @+1 {{may have 268435456 bytes of inputs, outputs and buffers}}
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.alloc : !lane.buffer<200000000xi8>
    %1 = lane.temporary "t" : !lane.buffer<100000000xi8, global>
    return
  }
}
