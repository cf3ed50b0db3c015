extern "C" int OrtAnswer();
