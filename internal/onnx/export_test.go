package onnx

const IdentityModel = identityModel
