// irkit-opt:

// Regions come first, then types, then attributes by name.
"user.outer"() ({
  "user.inner"() {z = affine_map<(d0) -> (d0 + 1)>, a = affine_map<(d0) -> (d0 + 2)>} : () -> tensor<1xf32, affine_map<(d0) -> (d0 + 3)>>
}) {b = affine_map<(d0) -> (d0 + 4)>, s = affine_set<(d0) : (d0 >= 0)>} : () -> memref<2xf32, affine_map<(d0) -> (d0 + 5)>>
// expect:
#map = affine_map<(d0) -> (d0 + 3)>
#map1 = affine_map<(d0) -> (d0 + 2)>
#map2 = affine_map<(d0) -> (d0 + 1)>
#map3 = affine_map<(d0) -> (d0 + 5)>
#map4 = affine_map<(d0) -> (d0 + 4)>
#set = affine_set<(d0) : (d0 >= 0)>
%0 = "user.outer"() ({
  %1 = "user.inner"() {a = #map1, z = #map2} : () -> tensor<1xf32, #map>
}) {b = #map4, s = #set} : () -> memref<2xf32, #map3>

// -----

// The attribute of a named argument uses an alias, but does not earn one.
func.func private @declared(i32 {user.a = affine_map<(d0) -> (d0 + 1)>})
func.func @defined(%a: i32 {user.a = affine_map<(d0) -> (d0 + 1)>, user.b = affine_map<(d0) -> (d0 + 2)>}) {
  return
}
// expect:
#map = affine_map<(d0) -> (d0 + 1)>
func.func private @declared(i32 {user.a = #map})
func.func @defined(%arg0: i32 {user.a = #map, user.b = affine_map<(d0) -> (d0 + 2)>}) {
  return
}

// -----

// Only the blobs in use are kept.
"user.op"() {a = dense_resource<used> : tensor<1xi8>} : () -> ()
{-#
  dialect_resources: {builtin: {unused: "0x0100000002", used: "0x0100000001"}},
  external_resources: {tool: {flag: true, text: "s"}}
#-}
// expect:
"user.op"() {a = dense_resource<used> : tensor<1xi8>} : () -> ()


{-#
  dialect_resources: {
    builtin: {
      used: "0x0100000001"
    }
  },
  external_resources: {
    tool: {
      flag: true,
      text: "s"
    }
  }
#-}
