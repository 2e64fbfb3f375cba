// irkit-opt: --mlir-elide-elementsattrs-if-larger=2
memref.global @pair : memref<2xi8> = dense<[1, 2]>
memref.global @triple : memref<3xi8> = dense<[1, 2, 3]>
memref.global @ones : memref<100000000000xi8> = dense<1>
// expect:
memref.global @pair : memref<2xi8> = dense<[1, 2]>
memref.global @triple : memref<3xi8> = dense_resource<__elided__>
memref.global @ones : memref<100000000000xi8> = dense<1>
