// irkit-opt:

// expected-error @below {{unknown key 'a' in file metadata dictionary}}
{-# a: {} #-}

// -----

// expected-error @below {{expected identifier key in file metadata dictionary}}
{-# 1 #-}

// -----

// expected-error @below {{expected ':'}}
{-# dialect_resources {} #-}

// -----

// expected-error @below {{expected '{'}}
{-# dialect_resources: 1 #-}

// -----

// expected-error @below {{expected identifier key for 'resource' entry}}
{-# dialect_resources: {1} #-}

// -----

// expected-error @below {{expected hex string blob for key 'a' to encode alignment in first 4 bytes}}
{-# dialect_resources: {builtin: {a: "0x00"}} #-}

// -----

// expected-error @below {{expected hex string blob for key 'a'}}
{-# dialect_resources: {builtin: {a: "zz"}} #-}

// -----

// expected-error @below {{expected hex string blob for key 'a' to encode alignment in first 4 bytes, but got non-power-of-2 value: 3}}
{-# dialect_resources: {builtin: {a: "0x03000000"}} #-}

// -----

// expected-error @below {{expected identifier key for 'external_resources' entry}}
{-# external_resources: {a: {1}} #-}

// -----

// expected-error @below {{expected string value for key 'b'}}
{-# external_resources: {a: {b: 1}} #-}

// -----

// expected-error @below {{expected ',' or '#-}'}}
{-# external_resources: {a: {b: true}}
