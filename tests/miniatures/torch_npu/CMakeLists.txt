cmake_minimum_required(VERSION 3.18)
project(TorchNpu CXX)
add_compile_definitions(_GLIBCXX_USE_CXX11_ABI=${ABI})
add_library(torch_npu SHARED third_party/op-plugin/add.cpp)
