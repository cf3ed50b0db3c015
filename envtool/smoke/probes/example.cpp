// Runs an ONNX model on an execution provider, and profiles it so that one can see where each node ran.
//
//   example MODEL INPUT OUTPUT PROVIDER CARD
//
// The model has one float input, "input", and one output, "output". INPUT and OUTPUT are files of raw floats.
// PROVIDER is CPU, CUDA, Tensorrt, CANN, or a name that AppendExecutionProvider knows.
//
//   g++ -std=c++17 example.cpp -I ORT/include -L ORT/lib -lonnxruntime
//   cl /std:c++17 /EHsc example.cpp /I ORT\include /link ORT\lib\onnxruntime.lib
//
// On Windows, put the DLLs beside the program, or the onnxruntime.dll of System32 is loaded instead.
#include <onnxruntime_cxx_api.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

// Building with --use_cuda only makes a provider available. A session runs on the CPU, and says nothing, unless the
// provider is appended to its options first. These member functions link against any build, and throw if they fail.
static void append_provider(Ort::SessionOptions& options, const std::string& provider, int card) {
  if (provider == "Tensorrt") {
    OrtTensorRTProviderOptions tensorrt{};
    tensorrt.device_id = card;
    tensorrt.trt_max_partition_iterations = 1000;
    tensorrt.trt_min_subgraph_size = 1;
    tensorrt.trt_max_workspace_size = std::size_t{1} << 30;
    options.AppendExecutionProvider_TensorRT(tensorrt);
  }
  if (provider == "Tensorrt" || provider == "CUDA") {  // CUDA takes what TensorRT leaves
    OrtCUDAProviderOptions cuda{};                     // in 1.8 it has no constructor, so set what must not be zero
    cuda.device_id = card;
    cuda.gpu_mem_limit = SIZE_MAX;
    cuda.do_copy_in_default_stream = 1;
    options.AppendExecutionProvider_CUDA(cuda);
#if ORT_API_VERSION >= 13
  } else if (provider == "CANN") {
    OrtCANNProviderOptions* cann = nullptr;
    Ort::ThrowOnError(Ort::GetApi().CreateCANNProviderOptions(&cann));
    const std::string number = std::to_string(card);
    const char *key = "device_id", *value = number.c_str();
    Ort::ThrowOnError(Ort::GetApi().UpdateCANNProviderOptions(cann, &key, &value, 1));
    options.AppendExecutionProvider_CANN(*cann);
    Ort::GetApi().ReleaseCANNProviderOptions(cann);
  } else if (provider != "CPU") {
    options.AppendExecutionProvider(provider, {});
#endif
  }
}

static void run(char** arguments) {
  // The Env is made first, so that it is destroyed last. A session that outlives it crashes.
  Ort::Env env(ORT_LOGGING_LEVEL_WARNING, "example");
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(2);
  options.EnableProfiling(ORT_TSTR("profile"));  // written as profile_DATE.json when the session ends
  append_provider(options, arguments[4], std::stoi(arguments[5]));
  Ort::Session session(env, std::filesystem::path(arguments[1]).c_str(), options);  // a wide string on Windows

  const Ort::TypeInfo type = session.GetInputTypeInfo(0);
  const std::vector<std::int64_t> shape = type.GetTensorTypeAndShapeInfo().GetShape();
  std::vector<float> values(type.GetTensorTypeAndShapeInfo().GetElementCount());
  std::ifstream source(arguments[2], std::ios::binary);
  if (!source.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float)))
    throw std::runtime_error("the input file is too short");
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  const auto input = Ort::Value::CreateTensor<float>(memory, values.data(), values.size(), shape.data(), shape.size());

  // The first run searches for algorithms or builds an engine, and can take seconds. Warm up before measuring.
  const char *input_name = "input", *output_name = "output";
  std::vector<Ort::Value> outputs;
  for (const char* label : {"first", "warm"}) {
    const auto began = std::chrono::steady_clock::now();
    outputs = session.Run(Ort::RunOptions{nullptr}, &input_name, &input, 1, &output_name, 1);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - began;
    std::cout << label << " run " << time.count() << " ms\n";
  }
  const std::size_t size = outputs[0].GetTensorTypeAndShapeInfo().GetElementCount() * sizeof(float);
  std::ofstream(arguments[3], std::ios::binary).write(outputs[0].GetTensorMutableData<char>(), size);
}

int main(int count, char** arguments) {
  if (count != 6) {
    std::cerr << "usage: example MODEL INPUT OUTPUT PROVIDER CARD\n";
    return 2;
  }
  std::cout << "onnxruntime " << OrtGetApiBase()->GetVersionString() << std::endl;
  if (!OrtGetApiBase()->GetApi(ORT_API_VERSION)) {  // the first call of the C++ API would crash
    std::cerr << "the headers are newer than the library\n";
    return 3;
  }
  try {
    run(arguments);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
  return 0;
}
